from tests.lessons import EN, MOTION_CSV, RU, ZH


def points(resource):
    return {point["id"]: point["status"] for point in resource["points"]}


def test_decisions_filter_at_once_and_survive_a_new_version(school):
    school.import_curriculum("motion", MOTION_CSV)
    admin, resource_id = school.admin, school.add(ZH.text, external_id="a")
    assert admin.found(point="motion:p3") == [resource_id]
    confirm = {"subject": "geography", "age": {"min": 18, "max": None}, "points": ["motion:p2"]}
    admin.correct(resource_id, confirm=confirm, reject={"points": ["motion:p3"]})
    for _ in range(2):
        resource = admin.read(resource_id)
        assert (resource["subject"]["id"], resource["subject"]["status"]) == ("geography", "confirmed")
        assert (resource["age"]["min"], resource["age"]["max"], resource["age"]["audience"]) == (18, None, "adult")
        assert (points(resource)["p2"], points(resource)["p3"]) == ("confirmed", "rejected")
        assert admin.found(subject="geography", age=40, point="motion:p2") == [resource_id]
        assert admin.found(subject="physics") + admin.found(age=13) + admin.found(point="motion:p3") == []
        school.add(ZH.text + "再读一遍。", external_id="a")


def test_nothing_replaces_a_rejected_subject_or_age(school):
    resource_id = school.add(EN.text, external_id="a")
    before = school.admin.read(resource_id)
    school.admin.correct(resource_id, reject={"subject": EN.subject, "age": before["age"]})
    school.add(RU.text, external_id="a")
    after = school.admin.read(resource_id)
    assert (after["subject"]["id"], after["subject"]["status"]) == (EN.subject, "rejected")
    assert (after["age"]["min"], after["age"]["status"]) == (before["age"]["min"], "rejected")
    page = school.admin.search(age="0-99")
    assert (page["total"], page["suggested_age_left_out"]) == (0, 0)


def test_rejecting_another_subject_leaves_the_one_shown(school):
    resource_id = school.add(EN.text)
    subject = school.admin.correct(resource_id, reject={"subject": "history"})["subject"]
    assert (subject["id"], subject["status"]) == (EN.subject, "applied")


def test_a_person_can_change_their_mind(school):
    resource_id = school.admin.add(EN.text)
    school.admin.correct(resource_id, confirm={"subject": "history"})
    school.admin.correct(resource_id, reject={"subject": "physics"})
    school.admin.correct(resource_id, confirm={"subject": "physics"})
    school.work()
    assert school.admin.search()["facets"]["subject"] == {"physics": 1}


def test_a_wrong_correction_changes_nothing(school):
    resource_id = school.add(EN.text)
    before = school.admin.read(resource_id)
    for correction, cause in [
        ({"confirm": {"subject": "alchemy"}}, "alchemy"),
        ({"confirm": {"subject": "history", "points": ["england-history:absent"]}}, "absent"),
        ({"confirm": {"points": ["p1"]}}, "CURRICULUM:ID"),
        ({"confirm": {"age": {"min": 9, "max": 7}}}, "youngest first"),
        ({"confirm": {"subject": "history"}, "reject": {"subject": "history"}}, "both"),
        ({"confirm": {"age": {"min": 9, "age_max": 11}}}, "age_max"),
        ({"approve": {}}, "approve"),
    ]:
        reply = school.admin.send("PATCH", f"/{resource_id}/labels", json=correction)
        assert (reply.status_code, cause in reply.json["detail"]) == (422, True), reply.text
    assert school.admin.read(resource_id) == before


def test_labels_follow_a_renamed_point_and_outlive_a_retired_one(school):
    school.import_curriculum("motion", MOTION_CSV)
    resource_id = school.add(ZH.text)
    school.admin.correct(resource_id, confirm={"points": ["motion:p1", "motion:p3"]})
    done = school.import_curriculum(
        "motion", MOTION_CSV.replace("平均速度", "平均速率").replace("p3,s2,参照物,,\n", "")
    )
    assert [(change.kind, change.id) for change in done] == [("renamed", "p1"), ("retired", "p3")]
    names = {p["name"]: p["path"] for p in school.admin.read(resource_id)["points"] if p["status"] == "confirmed"}
    assert names == {"平均速率": ["机械运动", "运动的快慢"], "参照物": ["机械运动", "运动的描述"]}
    assert "p3" not in points(school.admin.read(school.add(ZH.text)))
    listed = school.admin.send("GET", "motion", base="/api/v1/curricula/").json["points"]
    assert [point["id"] for point in listed] == ["c1", "s1", "p1", "p2", "s2"]


def test_rejecting_part_of_the_shown_range_rejects_it(school):
    resource_id = school.add(EN.text)
    age = school.admin.correct(resource_id, reject={"age": {"min": EN.right_age, "max": EN.right_age}})["age"]
    assert age["status"] == "rejected"


def test_an_open_range_that_starts_young_is_for_children(school):
    resource_id = school.add(EN.text)
    assert school.admin.correct(resource_id, confirm={"age": {"min": 14}})["age"]["audience"] == "children"
    assert school.admin.found(age="children") == [resource_id]
