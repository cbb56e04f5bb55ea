"""What training learns, and what it leaves alone."""

from dataclasses import replace

import numpy as np
import pytest

from lessontag.ages import AgeRange
from lessontag.curriculum.importing import read_curriculum
from lessontag.curriculum.shelf import Shelf
from lessontag.errors import InvalidError
from lessontag.language.analysis import analyse
from lessontag.tagging import knowledge_base
from lessontag.tagging.context import Context
from lessontag.tagging.learning import checking
from lessontag.tagging.learning.example import Taught
from lessontag.tagging.learning.folds import assign_folds
from lessontag.tagging.learning.training import train
from lessontag.tagging.points import remembering
from lessontag.tagging.points.finding import lexicon_for
from lessontag.tagging.points.stems import stem_terms
from lessontag.tagging.records import Record
from lessontag.tagging.tagger import Tagger
from lessontag.tagging.version import Version
from tests.learning.material import SENTENCES, SHELF, TABLE, records, taught, texts
from tests.lessons import GERMAN, LESSONS, ZH


def labels(version, found, shelf=SHELF, **context):
    return [each for _, each in Tagger(version).tag(((text, Context(**context)) for text in found), shelf)]


def applied(version, found, shelf=SHELF):
    return [
        [p.id for p in each.points if p.status == "applied"]
        for each in labels(version, found, shelf, curriculum="plan")
    ]


def test_ten_corrections_teach_a_subject_and_an_age_and_nothing_else_is_forgotten():
    unseen = texts("boats", 5, seed=1)
    assert not any(each.subject.id == "seamanship" or each.age.min >= 18 for each in labels(Version(), unseen))
    version = train(taught("boats", 10, subject="seamanship", age_min=18), SHELF)
    assert {(each.subject.id, each.age.audience) for each in labels(version, unseen)} == {("seamanship", "adult")}
    for lesson, each in zip(LESSONS, labels(version, [lesson.text for lesson in LESSONS]), strict=True):
        assert (each.subject.id, each.subject.status) == (lesson.subject, "applied")
        assert each.age.ages.overlaps(AgeRange(lesson.right_age, lesson.right_age))
    before, after = (checking.built_in_tally(each, SHELF) for each in (Version(), version))
    assert before.labels > 300
    assert after.share >= before.share - 0.01


def test_a_rejection_alone_moves_the_subject_away():
    unseen = texts("bees", 5, seed=1)
    wrong = labels(Version(), unseen)[0].subject.id
    version = train([replace(each, wrong_subjects=(wrong,)) for each in taught("bees", 10)], SHELF)
    assert wrong not in {each.subject.id for each in labels(version, unseen)}


@pytest.mark.parametrize("each", [2, 30])
def test_examples_teach_points_whose_names_say_nothing_and_the_files_give_the_same(each, tmp_path):
    unseen = [text for topic in SENTENCES for text in texts(topic, 3, seed=1)]
    assert applied(Version(), unseen) == [[]] * 9
    version = train(list(map(Taught, records(each))), SHELF)
    assert applied(version, unseen) == [[topic] for topic in SENTENCES for _ in range(3)]
    assert applied(version, [lesson.text for lesson in LESSONS]) == [[]] * 3
    version.save(tmp_path)
    assert applied(Version.open(tmp_path, 1), unseen) == applied(version, unseen)


def test_a_trained_model_follows_its_curriculum_s_later_changes():
    version = train(list(map(Taught, records(30))), SHELF)
    table = TABLE.replace("bees,all,Block C", "knots,all,Reef knot").replace("Block A", "First block")
    shelf = Shelf([read_curriculum(table.encode(), "plan")])
    knot = "Tie a reef knot: left over right, then right over left. A reef knot lies flat and is easy to undo."
    assert applied(version, [texts("bread", 1, 1)[0], texts("bees", 1, 1)[0], knot], shelf) == [
        ["bread"],
        [],
        ["knots"],
    ]


def test_a_rejected_built_in_point_is_not_given_to_a_text_like_that_one():
    (before,) = labels(Version(), [ZH.text], Shelf())
    wrong = before.points[0].reference
    version = train([Taught(Record(1, ZH.text), wrong_points=(wrong,))], Shelf())
    (after,) = labels(version, [ZH.text.replace("600", "900")], Shelf())
    assert [point.reference for point in after.points][:1] == [point.reference for point in before.points][1:2]


def test_leaving_one_out_by_formula_equals_training_without_it():
    lexicon, found = lexicon_for(SHELF.get("plan")), records(4)
    grams = remembering.lesson_grams([analyse(record.text) for record in found], lexicon)
    known = remembering.remember([remembering.Lesson(g, r.points) for g, r in zip(grams, found, strict=True)])
    rows = known.memory.space.matrix(grams).toarray().astype(float)
    answers = known.memory.confirmed.toarray()
    for out in range(len(found)):
        rest = np.arange(len(found)) != out
        kernel = rows[rest] @ rows[rest].T + remembering._RIDGE * np.eye(rest.sum())
        scores = rows[out] @ rows[rest].T @ np.linalg.solve(kernel, answers[rest])
        assert known.left_out[out].toarray()[0] == pytest.approx(scores, abs=0.011)


def test_examples_kept_in_several_blocks_still_teach(monkeypatch):
    monkeypatch.setattr(remembering, "_ONE_BLOCK", 20)
    monkeypatch.setattr(remembering, "_BLOCK", 20)
    version = train(list(map(Taught, records(40))), SHELF)
    assert len(version.points("plan").memory.blocks) == 8
    assert applied(version, [texts(topic, 1, 1)[0] for topic in SENTENCES]) == [[topic] for topic in SENTENCES]


def test_examples_in_no_supported_language_are_refused():
    with pytest.raises(InvalidError, match="Chinese, Russian or English"):
        train([Taught(Record(1, GERMAN, subject="biology"))], SHELF)


def test_folds_are_even_and_keep_groups_and_copies_whole():
    found = [Record(n, f"text {n % 20}", subject="ab"[n % 2], group=f"book {n % 7}") for n in range(40)]
    plain, grouped = assign_folds(found, 4, None), assign_folds(found, 3, "group")
    assert (plain[:20], sorted(plain)) == (plain[20:], sorted([0, 1, 2, 3] * 10))
    assert (grouped[7:], set(grouped)) == (grouped[:-7], {0, 1, 2})
    with pytest.raises(InvalidError, match="8 folds need 8 different groups; there are 7"):
        assign_folds(found, 8, "group")
    with pytest.raises(InvalidError, match="no `source`"):
        assign_folds(found, 2, "source")


@pytest.mark.parametrize(
    ("text", "stem"),
    [
        ("Which metal melts first? (A) lead (B) iron (C) gold (D) zinc", "which metal melt first"),
        ("下列属于细菌的是 A．酵母菌 B．乳酸菌 C．霉菌", "下列 属于 细菌 的 是"),
        ("Назовите самую длинную реку: а) Волга б) Обь", "назвать самый длинный река"),
        ("Vitamin A. It is found in carrots.", "vitamin a it is found in carrot"),
    ],
)
def test_a_question_s_stem_ends_at_its_first_option(text, stem):
    assert stem_terms(analyse(text)) == analyse(stem).terms


def test_a_senior_school_s_labels_do_not_make_other_texts_senior():
    senior = [r for r in knowledge_base.passages("en") if r.ages and 14 <= r.ages.min < 18]
    others = [Taught(r) for r in knowledge_base.check_texts("en") if r.ages and not 14 <= r.ages.min < 18]
    version = train([Taught(replace(record, weight=5)) for record in senior], SHELF)
    assert checking.tally(version, others, SHELF).right >= checking.tally(Version(), others, SHELF).right - 1


def test_one_example_does_not_lower_the_bar_for_a_whole_curriculum():
    version = train([Taught(Record(1, ZH.text, points=("china-physics:1.1.1",)))], Shelf())
    assert version.points("china-physics").apply_best_from > 0.58
