"""Floors on model-written texts that no model trained on. Real uploads are harder: see the model card."""

import re

import pytest

from lessontag.language.folding import fold
from lessontag.tagging import knowledge_base
from lessontag.tagging.evaluation import score
from lessontag.tagging.modelfile import SHIPPED


@pytest.fixture(scope="module", params=["zh", "ru", "en"])
def pairs(request, tag):
    return [(record, tag(record.text)) for record in knowledge_base.check_texts(request.param)]


def test_the_texts_are_held_out(pairs):
    trained_on = {record.text[:150] for record in knowledge_base.passages(pairs[0][0].language)}
    assert trained_on.isdisjoint(record.text[:150] for record, _ in pairs)


def test_subject(pairs):
    subject = score(pairs).subject
    assert subject.macro_f1 > 0.9
    assert subject.precision > 0.95
    assert subject.coverage > 0.72


def test_age(pairs):
    age = score(pairs).age
    assert age.off < 0.6
    assert age.precision > 0.93
    assert age.coverage > 0.7
    assert age.width <= 4
    assert age.too_young == 0


def test_most_school_texts_get_a_point(pairs):
    school = [labels for record, labels in pairs if record.age_max and record.age_min > 5]
    assert sum(any(point.status == "applied" for point in labels.points) for labels in school) > 0.5 * len(school)


def test_papers_that_teach_nothing_get_nothing_applied(pairs):
    papers = [labels for record, labels in pairs if record.subject == "none"]
    assert len(papers) == 8
    assert {label.status for each in papers for label in (each.subject, each.age, *each.points)} == {"suggested"}


def test_every_applied_label_has_evidence_from_its_text(pairs):
    def letters(text):
        return "".join(filter(str.isalnum, re.sub(r"['’]s\b", "", fold(text))))

    for record, labels in pairs:
        for label in filter(None, (labels.subject, labels.age, *labels.points)):
            assert label.evidence or label.status == "suggested"
            assert all(letters(words) in letters(record.text) for words in label.evidence), label


def test_the_shipped_models_are_small():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 40e6
