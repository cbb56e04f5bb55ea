"""A package in the catalogue: its members, their labels and audience, and a new version."""

import json

from lessontag.catalogue.accounts import built_in_actor
from lessontag.catalogue.folders import import_files
from lessontag.catalogue.intake import Upload
from lessontag.reading.package import DEEPEST
from tests import documents
from tests.lessons import EN, RU, ZH
from tests.running import environment, lessontag

PAPER = "Physics test\n1. What is the unit of force?\n2. Calculate the speed of a car.\n3. Why does ice float?"
FILES = {"物理/运动.docx": documents.word(ZH.text), "урок.txt": RU.text, "broken.pdf": b"%PDF-1.4 nothing"}


def upload(school, files, caller=None, **fields):
    key = (caller or school.admin).add_file(documents.zipped(files), "course.zip", **fields)
    school.work()
    return key


def members(school, key):
    return {item["filename"]: item for item in school.admin.search(parent=key)["items"]}


def test_each_member_has_its_own_labels_and_a_bad_one_fails_alone(school):
    key = school.admin.add_file(documents.zipped(FILES), "course.zip")
    school.pipeline.step("tagging")
    assert (school.admin.read(key)["status"], school.admin.read(key)["parts"]) == ("working", 3)
    school.work()
    package, found = school.admin.read(key), members(school, key)
    assert (package["status"], package["kind"]) == ("tagged", "package")
    assert package["notice"] == "1 of its 3 members could not be read."
    assert [found[name]["subject"]["id"] for name in ("运动.docx", "урок.txt")] == [ZH.subject, RU.subject]
    assert (found["运动.docx"]["section"], "damaged" in found["broken.pdf"]["error"]) == ("物理", True)
    assert package["subject"]["status"] == "suggested"
    assert school.admin.found(q=ZH.word) == [found["运动.docx"]["id"]]
    assert school.admin.send("GET", f"/{found['运动.docx']['id']}/file").data == FILES["物理/运动.docx"]


def test_a_package_s_labels_are_its_members_and_what_is_confirmed_of_it_guides_them(school):
    key = upload(school, {"a.txt": EN.text, "b.txt": f"{EN.text} Check.", "c.txt": EN.text[15:], "d.txt": "Good luck!"})
    package = school.admin.read(key)
    assert (package["subject"]["id"], package["subject"]["status"], package["language"]) == (
        EN.subject,
        "applied",
        "en",
    )
    assert (package["age"]["min"] <= EN.right_age, package["points"]) == (True, [])
    school.admin.correct(key, confirm={"subject": "physics"})
    school.work()
    subjects = [(each["subject"]["id"], each["subject"]["status"]) for each in members(school, key).values()]
    assert subjects == [(EN.subject, "applied")] * 3 + [("physics", "applied")]
    assert (school.admin.read(key)["status"], school.admin.read(key)["subject"]["status"]) == ("tagged", "confirmed")


def test_a_new_version_updates_members_keeps_people_s_work_and_removes_what_is_gone(school):
    key = upload(school, FILES | {"private.txt": "Staff only."}, external_id="c1")
    before = members(school, key)
    school.admin.correct(before["урок.txt"]["id"], confirm={"subject": "history"})
    school.admin.send("DELETE", f"/{before['private.txt']['id']}")
    newer = {"урок.txt": f"{RU.text} Жираф.", "new.txt": EN.text, "private.txt": "Staff only."}
    assert upload(school, newer, external_id="c1") == key
    after = members(school, key)
    assert (list(after), after["урок.txt"]["id"]) == (["урок.txt", "new.txt"], before["урок.txt"]["id"])
    assert (after["урок.txt"]["subject"]["id"], school.admin.found(q="жираф")) == ("history", [after["урок.txt"]["id"]])
    assert (school.admin.found(q=ZH.word), len(school.stored_files())) == ([], 3)

    school.admin.add_file(documents.zipped(newer)[:-40], "course.zip", external_id="c1")
    school.work()
    assert (school.admin.read(key)["status"], len(members(school, key))) == ("failed", 2)
    school.add(EN.text, external_id="c1")
    assert (school.admin.read(key)["kind"], school.admin.found(), school.stored_files()) == ("document", [key], [])


def test_nested_members_follow_their_upload_s_audience_and_go_with_it(school):
    inner = documents.zipped({"test.txt": PAPER, "rule.txt": EN.text})
    owner, other = school.caller("author", courses=["42"]), school.caller("author")
    key = upload(school, {"inner.zip": inner}, owner, course="42")
    assert (owner.search()["facets"]["kind"], other.found()) == (
        {"question": 3, "package": 2, "document": 1, "exam": 1},
        [],
    )
    (rule,) = owner.found(q=EN.word)
    assert owner.send("PATCH", f"/{rule}", json={"shared": True}).status_code == 200
    assert other.found() == [rule]
    assert owner.send("PATCH", f"/{rule}", json={"course": None}).status_code == 422
    for shared, seen in ((True, 7), (False, 0)):
        owner.send("PATCH", f"/{key}", json={"shared": shared})
        assert len(other.found()) == seen
    assert owner.send("DELETE", f"/{key}").status_code == 204
    assert (school.admin.found(), school.admin.found(q=EN.word), school.stored_files()) == ([], [], [])


def test_a_file_that_could_hold_students_data_is_downloaded_only_by_those_who_can_change_it(school):
    owner, other = school.caller("author"), school.caller("author")
    key = owner.add_file(documents.zipped({"a.txt": EN.text}), "course.zip")
    assert other.send("GET", f"/{key}/file").status_code == 403
    school.work()
    assert other.send("GET", f"/{key}/file").status_code == 200
    unknown = upload(school, FILES, owner)
    assert [each.send("GET", f"/{unknown}/file").status_code for each in (owner, other)] == [200, 403]


def test_packages_nested_past_the_limit_are_refused(school):
    files = {"rule.txt": EN.text}
    for _ in range(DEEPEST):
        files = {"inner.zip": documents.zipped(files)}
    package = school.admin.read(upload(school, files))
    assert (package["status"], "too deeply nested" in package["error"]) == ("failed", True)
    assert (
        school.admin.read(upload(school, {"again.zip": documents.zipped({"rule.txt": EN.text})}))["status"] == "tagged"
    )


def test_retagging_a_package_leaves_it_whole(school):
    key = upload(school, FILES | {"test.txt": PAPER})
    before = school.admin.search(limit=50)["items"]
    school.admin.send("POST", "/retagging", "/api/v1")
    school.work()
    after = school.admin.search(limit=50)["items"]
    assert [each | {"updated_at": 0} for each in after] == [each | {"updated_at": 0} for each in before]
    assert school.admin.read(key)["status"] == "tagged"


def test_a_file_with_no_text_is_catalogued_under_its_title_and_description(school):
    key = school.admin.add_file(documents.word(""), "clip.docx", title="Lesson film", description=EN.text)
    school.work()
    found = school.admin.read(key)
    assert (found["status"], found["subject"]["id"], "title and description" in found["notice"]) == (
        "tagged",
        EN.subject,
        True,
    )
    school.admin.send("PATCH", f"/{key}", json={"description": RU.text})
    school.work()
    (hit,) = school.admin.search(q=RU.word)["items"]
    assert (hit["subject"]["id"], "ударение" in hit["snippet"]["text"]) == (RU.subject, True)


def test_import_resumes_takes_changes_and_says_what_failed(tmp_path):
    env, folder = environment(tmp_path / "home"), tmp_path / "Уроки"
    (folder / "2 класс").mkdir(parents=True)
    (folder / "2 класс/урок.txt").write_text(RU.text, "cp1251")
    (folder / "course.zip").write_bytes(documents.zipped(FILES))
    (folder / "empty.txt").touch()
    (folder / "~$lock.docx").write_text("left by Word")
    stopped = lessontag(env, "import", folder, "--no-wait", check=False).stdout
    assert stopped.endswith("Files: 2 stored, 0 there already. 1 failed.\n")
    done = lessontag(env, "import", folder, check=False)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "Files: 0 stored, 2 there already. 2 failed.")
    assert "empty.txt: The file is empty" in done.stdout
    assert "course.zip > broken.pdf: The" in done.stdout
    (folder / "empty.txt").unlink()
    (folder / "course.zip").write_bytes(documents.zipped({"rule.txt": EN.text}))
    assert lessontag(env, "import", folder).stdout == "Files: 1 stored, 1 there already. 0 failed.\n"


def test_the_commands_read_a_package_whole(tmp_path):
    (path := tmp_path / "course.zip").write_bytes(documents.zipped({"in.zip": documents.zipped(FILES)}))
    env = environment(tmp_path / "home")
    done = lessontag(env, "text", path)
    assert (ZH.text in done.stdout, RU.text in done.stdout, "broken.pdf: The" in done.stderr) == (True, True, True)
    assert json.loads(lessontag(env, "tag", path, "--json").stdout)["id"] == str(path)


def test_what_a_person_hid_or_deleted_stays_so_when_the_folder_is_renamed(school):
    owner, other = school.caller("author", courses=["42"]), school.caller("author")
    files = {"exam.txt": EN.text, "notes.txt": RU.text, "key.txt": ZH.text}
    key = upload(school, {f"v1/{name}": text for name, text in files.items()}, owner, course="42", external_id="c")
    before = members(school, key)
    owner.send("PATCH", f"/{key}", json={"shared": True})
    assert other.send("GET", f"/{key}/file").status_code == 200
    owner.send("PATCH", f"/{before['exam.txt']['id']}", json={"shared": False, "description": "For May"})
    assert other.send("GET", f"/{key}/file").status_code == 403
    owner.send("DELETE", f"/{before['key.txt']['id']}")
    owner.send("PATCH", f"/{key}", json={"shared": True})
    files |= {"exam.txt": f"{EN.text} Show your working.", "new.txt": "A new page."}
    upload(school, {f"v2/{name}": text for name, text in files.items()}, owner, external_id="c")
    after = members(school, key)
    assert (sorted(after), after["exam.txt"]["description"]) == (["exam.txt", "new.txt", "notes.txt"], "For May")
    assert (after["exam.txt"]["id"], other.found()) == (before["exam.txt"]["id"], [before["notes.txt"]["id"], key])


def test_each_course_gets_its_own_import_and_a_moved_folder_is_followed(school, tmp_path):
    def run(folder, course):
        model = Upload("", course=course)
        import_files(school.catalogue, school.do(built_in_actor, "local"), folder, [folder / "a.txt"], model, print)
        school.work()

    (first := tmp_path / "old/lessons").mkdir(parents=True)
    (first / "a.txt").write_text(EN.text)
    run(first, "a")
    run(first, "b")
    moved = first.rename(tmp_path / "lessons")
    run(moved, "a")
    (moved / "a.txt").write_text(RU.text)
    run(moved, "a")
    assert [(each["course"], each["language"]) for each in school.admin.search()["items"]] == [("b", "en"), ("a", "ru")]
