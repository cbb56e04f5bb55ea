import json

import pytest

from lessontag.ages import AgeRange
from lessontag.tagging.evaluation import score
from lessontag.tagging.labels import AgeLabel, Labels, PointLabel, SubjectLabel
from lessontag.tagging.records import Record
from lessontag.tagging.report import Bin, calibration_bins
from tests.lessons import LESSONS
from tests.running import environment, lessontag


def test_subject_measures():
    def pair(true, guess, status):
        return Record(0, "", subject=true), Labels("en", SubjectLabel(guess, 1, status, ()))

    pairs = [pair("a", "a", "applied")] * 15 + [pair("a", "b", "applied")] * 5 + [pair("b", "b", "suggested")] * 20
    scores = score([*pairs, pair("rare", "a", "suggested")]).subject
    # a: 15 right of 20 true and 16 guessed. b: 20 right of 20 true and 25 guessed. `rare` has under 20 rows.
    assert scores.macro_f1 == pytest.approx((30 / 36 + 40 / 45) / 2)
    assert (scores.precision, scores.coverage, scores.confusion["a"]) == (0.75, 20 / 41, {"a": 15, "b": 5})


def test_age_measures_weigh_bands_equally():
    def pair(true, guess, status="applied"):
        return Record(0, "", age_min=true[0], age_max=true[1]), Labels(age=AgeLabel.of(AgeRange(*guess), 1, status, ()))

    young = [pair((7, 8), (6, 9))] * 3
    adult = [pair((18, None), (10, 12)), pair((18, None), (16, None), "suggested")]
    age = score(young + adult).age
    assert (age.off, age.precision, age.coverage) == ((0 + 7 / 2) / 2, (1 + 0) / 2, (1 + 1 / 2) / 2)
    assert (age.width, age.too_young) == (11 / 4, 1 / 2)


def test_point_measures():
    def pair(true, *guesses):
        points = tuple(PointLabel(key, "motion", "", (), 1, status, ()) for key, status in guesses)
        return Record(0, "", points=true), Labels(points=points)

    pairs = [
        pair(("motion:p1", "motion:p3"), ("p1", "applied")),
        pair(("motion:p1",), ("p2", "applied"), ("p1", "suggested")),
    ]
    points = score(pairs, "motion").points
    assert (points.micro_f1, points.macro_f1, points.precision, points.first) == (2 / 5, 1 / 3, 1 / 2, 1 / 2)


def test_calibration_bins():
    assert calibration_bins([(0.25, False), (0.9, True), (1.0, False)]) == [Bin(0.25, 0, 1), Bin(0.95, 0.5, 2)]


def test_evaluate_prints_each_label_s_measures_and_writes_a_report(tmp_path):
    rows = [{"id": 1, "text": each.text, "subject": each.subject, "age_min": each.right_age} for each in LESSONS]
    rows[0]["subject"] = "<script>"
    (tmp_path / "r.jsonl").write_text("\n".join(map(json.dumps, rows)))
    env, report = environment(tmp_path / "home"), tmp_path / "report.html"
    said = lessontag(env, "evaluate", tmp_path / "r.jsonl", "--html", report).stdout
    assert ("macro f1 0.667" in said, "too young" in said) == (True, True)
    assert json.loads(lessontag(env, "evaluate", tmp_path / "r.jsonl", "--json").stdout)["age"]["records"] == 3
    page = report.read_text()
    assert (page.count("<svg"), "Confusion matrix" in page, "<script>" in page) == (2, True, False)
