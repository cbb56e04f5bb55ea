import json

import pytest

from tests.learning.material import TABLE, as_lines, records, texts
from tests.running import environment, lessontag


@pytest.fixture
def env(tmp_path):
    found = environment(tmp_path / "home")
    (tmp_path / "plan.csv").write_text(TABLE)
    lessontag(found, "curriculum", "import", tmp_path / "plan.csv", "--name", "plan")
    return found


def first_point(env, path, *options):
    points = json.loads(lessontag(env, "tag", path, "--json", "--curriculum", "plan", *options).stdout)["points"]
    return next((point["id"] for point in points if point["status"] == "applied"), None)


def test_train_takes_an_analysis_back_and_tag_follows_the_live_model(env, tmp_path):
    (tmp_path / "r.jsonl").write_text(as_lines(records(6)))
    (tmp_path / "r.xml").write_text(lessontag(env, "analyse", tmp_path / "r.jsonl").stdout)
    (question := tmp_path / "q.txt").write_text(texts("boats", 1, seed=1)[0])
    done = lessontag(env, "train", tmp_path / "r.xml", "--curriculum", "plan")
    assert "Model 1, from 18 examples, is live" in done.stdout
    assert (first_point(env, question), first_point(env, question, "--method", "svm")) == ("boats", "boats")
    assert lessontag(env, "models").stdout.startswith("*   1 ")
    assert "shipped" in lessontag(env, "models", "rollback").stdout
    assert first_point(env, question) is None
    assert "removed: 18" in lessontag(env, "models", "forget", "--all").stdout
    assert "nothing to learn from" in lessontag(env, "train", check=False).stderr


def test_cross_validation_scores_each_record_once_and_stores_nothing(env, tmp_path):
    (tmp_path / "r.jsonl").write_text(as_lines(records(6)))
    found = json.loads(
        lessontag(env, "evaluate", tmp_path / "r.jsonl", "--curriculum", "plan", "--folds", 3, "--json").stdout
    )
    assert (found["points"]["first"], [fold["points"]["records"] for fold in found["folds"]]) == (1, [6, 6, 6])
    assert lessontag(env, "models", "list", "--json").stdout == ""


def test_retag_needs_no_service(env, tmp_path):
    (tmp_path / "r.jsonl").write_text(as_lines(records(2)))
    lessontag(env, "train", tmp_path / "r.jsonl", "--curriculum", "plan", "--catalogue")
    assert "Retagged 6 resources" in lessontag(env, "retag").stdout


def test_two_files_that_give_one_id_to_two_texts_are_refused(tmp_path):
    paths = [tmp_path / f"{topic}.csv" for topic in ("bees", "boats")]
    for path in paths:
        path.write_text(f"ID,Question,Subject\nq7,All about {path.stem}.,Biology\n")
    assert "the id 'q7' to two texts" in lessontag(environment(tmp_path / "home"), "train", *paths, check=False).stderr
