import gzip
import json
import sys

import pytest

from tests import documents
from tests.lessons import EN, MOTION_CSV, RU, ZH
from tests.running import environment, lessontag


@pytest.fixture
def env(tmp_path):
    return environment(tmp_path / "home")


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_tag_reads_folders_and_records_stores_nothing_and_goes_on_past_a_bad_input(env, tmp_path):
    folder = tmp_path / "уроки"
    (folder / "deep").mkdir(parents=True)
    (folder / "a.docx").write_bytes(b"damaged")
    (folder / ".DS_Store").write_bytes(b"\0")
    (folder / "deep/b.docx").write_bytes(documents.word(RU.text))
    records = [json.dumps({"id": "q1", "text": ZH.text, "age_min": "ignored"}), "{", json.dumps({"id": 2, "text": ""})]
    (tmp_path / "r.jsonl.gz").write_bytes(gzip.compress("\n".join(records).encode()))
    done = lessontag(env, "tag", folder, tmp_path / "r.jsonl.gz", "--json", check=False)
    damaged, russian, chinese, broken, empty = lines(done)
    assert (done.returncode, "damaged" in damaged["error"], "Line 2" in broken["error"]) == (1, True, True)
    assert (russian["id"], russian["subject"]["id"]) == (str(folder / "deep/b.docx"), RU.subject)
    assert (list(chinese), chinese["id"]) == (["id", "language", "subject", "age", "points"], "q1")
    assert empty == {"id": 2, "language": None, "subject": None, "age": None, "points": []}
    assert not (tmp_path / "home").exists()


def test_a_chosen_curriculum_gives_points_whatever_the_subject(env, tmp_path):
    (tmp_path / "motion.csv").write_text(MOTION_CSV.replace("physics", "history"))
    (tmp_path / "q.txt").write_text("一辆汽车在平直公路上行驶了120千米，用时2小时，求它的平均快慢。")
    assert "6 added" in lessontag(env, "curriculum", "import", tmp_path / "motion.csv", "--name", "motion").stdout
    (labels,) = lines(lessontag(env, "tag", tmp_path / "q.txt", "--json", "--curriculum", "motion"))
    assert labels["points"][0] | {"confidence": 1} == {
        "where": [],
        "id": "p1",
        "curriculum": "motion",
        "name": "平均速度",
        "path": ["机械运动", "运动的快慢"],
        "confidence": 1,
        "status": "applied",
        "evidence": ["平均快慢"],
    }
    assert "no curriculum called" in lessontag(env, "tag", tmp_path / "q.txt", "--curriculum", "x", check=False).stderr


def test_a_built_in_curriculum_can_be_switched_off(env, tmp_path):
    (tmp_path / "a.txt").write_text(EN.text)
    for state, gives_points in (("off", False), ("on", True)):
        lessontag(env, "curriculum", "switch", "england-*", state)
        assert bool(lines(lessontag(env, "tag", tmp_path / "a.txt", "--json"))[0]["points"]) == gives_points


def test_text_prints_the_text_or_one_line_and_exit_1(env, tmp_path):
    (tmp_path / "a.txt").write_bytes("ёж".encode("cp866"))
    assert lessontag(env, "text", tmp_path / "a.txt", "--encoding", "cp866").stdout == "ёж\n"
    (tmp_path / "a.odt").write_bytes(documents.encrypted())
    for name, cause in (("a.odt", "encrypted"), ("absent.pdf", "No such file"), (".", "directory")):
        done = lessontag(env, "text", tmp_path / name, check=False)
        assert (done.returncode, done.stdout, done.stderr.count("\n"), cause in done.stderr) == (1, "", 1, True)


def test_a_key_or_a_link_is_printed_alone(env):
    assert len(lessontag(env, "key", "create", "moodle", "--role", "lms").stdout.split()) == 1
    assert lessontag(env, "key", "list").stdout.startswith("moodle\tlms\tmoodle\t")
    (link,) = lessontag(env | {"LESSONTAG_PUBLIC_URL": "https://school.example/tags/"}, "invite", "A").stdout.split()
    assert link.startswith("https://school.example/tags/signin/")


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("DATABASE_URL", "mysql://user:secret@127.0.0.1/db", "LESSONTAG_DATABASE_URL"),
        ("DATABASE_URL", "postgresql://user:secret@127.0.0.1:1/db", "database cannot be used"),
        ("PUBLIC_URL", "school.example", "LESSONTAG_PUBLIC_URL"),
        ("TRUSTED_PROXIES", "nginx", "LESSONTAG_TRUSTED_PROXIES"),
    ],
)
def test_a_wrong_setting_is_one_line_with_no_password(env, name, value, cause):
    said = lessontag(env | {f"LESSONTAG_{name}": value}, "key", "list", check=False).stderr
    assert (cause in said, said.count("\n"), "secret" in said) == (True, 1, False)


def test_help_loads_no_models_and_no_database(env):
    code = "import sys, lessontag.cli; print({'numpy', 'sqlalchemy', 'flask', 'celery'} & set(sys.modules))"
    assert lessontag(env, command=(sys.executable, "-c", code)).stdout == "set()\n"


def test_a_dry_run_lists_the_changes_and_makes_none(env, tmp_path):
    outline, exported = tmp_path / "motion.txt", tmp_path / "out.csv"
    outline.write_text("Motion\n  Speed\n  Friction")
    assert "3 added" in lessontag(env, "curriculum", "import", outline, "--name", "m", "--dry-run").stdout
    assert not (tmp_path / "home").exists()
    lessontag(env, "curriculum", "import", outline, "--name", "m")
    outline.write_text("Motion\n  Average speed | Speed\n  Levers")
    assert lessontag(env, "curriculum", "import", outline, "--name", "m", "--dry-run").stdout.splitlines() == [
        "renamed p2  Motion > Average speed  (was Motion > Speed)",
        "added   p4  Motion > Levers",
        "retired p3  Motion > Friction",
        "m: 1 added, 1 renamed, 1 retired. Nothing was imported.",
    ]
    lessontag(env, "curriculum", "export", "m", exported)
    assert exported.read_text("utf-8-sig").splitlines()[2:] == ["p2,p1,Speed,,,,,,", "p3,p1,Friction,,,,,,"]
