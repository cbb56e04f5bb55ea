"""Training, labelling, saving and loading each method."""

import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.errors import InvalidError, UnavailableError
from lessontag.language.analysis import analyse
from lessontag.tagging.archive import FORMAT, save_archive
from lessontag.tagging.methods import METHODS, load_method, save_method, svm, train_method
from lessontag.tagging.records import Record

# For each language: two topics' words, then words that both use.
WORDS = {
    "en": ("velocity distance motion train", "cell nucleus membrane leaf", "pupil lesson question answer"),
    "ru": ("скорость путь движение поезд", "клетка ядро мембрана лист", "ученик урок вопрос ответ"),
    "zh": ("速度 路程 运动 火车", "细胞 细胞核 叶片 植物", "学生 课程 问题 答案"),
}
SUBJECTS, POINTS = ("physics", "biology"), ("motion", "cells")
AGES = {4: (6, 8), 12: (11, 13), 36: (18, None)}  # by words in a sentence
SCIENCE = Curriculum(
    "science", (Point("all", None, "Science"), Point("motion", "all", "Motion"), Point("cells", "all", "Cells"))
)
SHELF = Shelf([SCIENCE])


def record(chance, language, topic, length):
    words = f"{WORDS[language][topic]} {WORDS[language][2]}".split()
    text = "".join(" ".join(chance.choices(words, k=length + chance.randrange(2))) + ". " for _ in range(36 // length))
    youngest, oldest = AGES[length]
    return Record(0, text, None, language, SUBJECTS[topic], youngest, oldest, points=(POINTS[topic],))


def records(seed, copies):
    chance = random.Random(seed)
    return [record(chance, code, topic, size) for code in WORDS for topic in (0, 1) for size in [*AGES] * copies]


TRAIN, TEST = records(0, 8), records(1, 1)


@pytest.fixture(scope="module", params=METHODS)
def method(request):
    return train_method(request.param, [*TRAIN, Record("unlabelled", "Nothing is known of this.")], SCIENCE)


def labels(method, texts=TEST):
    return [method.label(each.context.analyse(each.text), SHELF) for each in texts]


def test_the_table_loads_no_numpy():
    code = "import sys; from lessontag.tagging.methods import METHODS; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3]).returncode == 0


def test_new_texts_are_labelled_in_three_languages(method):
    assert method.facet == METHODS[method.name]
    found = labels(method)
    for true, label in zip(TEST, found, strict=True):
        if method.facet == "subject":
            assert (label.id, label.status) == (true.subject, "applied")
            assert label.evidence[0] in WORDS[true.language][SUBJECTS.index(true.subject)].split()
        elif method.facet == "points":
            assert [(point.id, point.path) for point in label if point.status == "applied"] == [
                (true.points[0], ("Science",))
            ]
    if method.facet == "age":
        assert sum(label.ages == true.ages for true, label in zip(TEST, found, strict=True)) >= 16  # of 18
        assert "short sentences" in found[0].evidence
        assert "long sentences" in found[2].evidence


@pytest.mark.parametrize("text", ["", "?!", "12", "Zebra.", "Grüne Pflanzen nehmen Kohlendioxid auf.", "a" * 50_000])
def test_a_text_unlike_any_example_is_never_applied(method, text):
    label = method.label(analyse(text), SHELF)
    assert label == () or (label.status == "suggested" and label.confidence <= 0.5)


def test_a_saved_or_retrained_method_answers_alike(method, tmp_path):
    save_method(method, tmp_path / "model")
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    loaded = load_method(tmp_path / "model")
    assert loaded.name == method.name
    assert labels(loaded) == labels(method) == labels(train_method(method.name, TRAIN, SCIENCE))


def test_files_that_cannot_be_loaded(tmp_path):
    path = tmp_path / "model.npz"
    with pytest.raises(UnavailableError, match="cannot be read"):
        load_method(path)
    save_method(train_method("knn", TEST, None), path)
    for damaged in (path.read_bytes()[:-200], b"", b"hello"):
        path.write_bytes(damaged)
        with pytest.raises(UnavailableError, match="cannot be read"):
            load_method(path)
    save_archive(path, {"format": FORMAT + 1}, {})
    with pytest.raises(UnavailableError, match="newer release"):
        load_method(path)


@pytest.mark.parametrize("name", METHODS)
def test_too_few_labels_are_refused(name):
    one_class = [each for each in TRAIN if each.subject == "physics" and each.age_min == 6]
    others_weigh_nothing = one_class + [replace(each, weight=0) for each in TEST]
    wordless = [replace(each, text="?") for each in TRAIN]
    for few in ([], [Record(1, "No label.")], one_class, others_weigh_nothing, wordless):
        with pytest.raises(InvalidError, match=f"The method {name} needs"):
            train_method(name, few, SCIENCE)


@pytest.mark.parametrize("name", ["knn", "knn-plain", "svm"])
def test_two_examples_are_enough_to_guess(name):
    found = labels(train_method(name, [TEST[0], TEST[3]], SCIENCE), TRAIN[:1])[0]
    best = found[0] if name == "svm" else found
    assert best.id in ("physics", "motion")
    assert best.confidence < 0.85


def test_other_faults_are_named():
    with pytest.raises(InvalidError, match="no method called 'bayes'"):
        train_method("bayes", TRAIN, None)
    with pytest.raises(InvalidError, match="--curriculum"):
        train_method("svm", TRAIN, None)
    with pytest.raises(InvalidError, match="Record q7: 'optics' is not a point"):
        train_method("svm", [*TRAIN, Record("q7", "Light.", points=("optics",))], SCIENCE)


@pytest.mark.parametrize("name", ["mahalanobis", "perceptron"])
def test_a_records_weight_counts(name):
    young, adult = ([each for each in TRAIN if each.age_min == age and each.language == "en"] for age in (6, 18))
    swapped = [replace(each, age_min=18, age_max=None) for each in young]
    swapped += [replace(each, age_min=6, age_max=8) for each in adult]
    for weight, expected in ((0.05, 6), (20, 18)):
        method = train_method(name, young + adult + [replace(each, weight=weight) for each in swapped], None)
        assert labels(method, TEST[:1])[0].min == expected


def test_points_follow_the_current_curriculum():
    method, both = train_method("svm", TRAIN, SCIENCE), analyse("velocity motion train cell")
    root, motion, cells = SCIENCE.points

    def names(*points):
        return [label.name for label in method.label(both, Shelf([Curriculum("science", (root, *points))]))]

    assert names(replace(motion, name="Speed"), cells)[0] == "Speed"
    assert names(replace(motion, retired=True), cells) == names(cells) == ["Cells"]


def test_a_question_can_have_several_points_and_a_point_every_question():
    mixed = [replace(each, text=each.text + TEST[3].text, points=POINTS) for each in TRAIN[:24]]
    method = train_method("svm", [replace(each, points=(*each.points, "all")) for each in TRAIN + mixed], SCIENCE)
    found = method.label(analyse(TEST[0].text + TEST[3].text), SHELF)
    assert {label.id for label in found if label.status == "applied"} == {"all", *POINTS}


def test_a_large_bank_is_sampled(monkeypatch):
    monkeypatch.setattr(svm, "MOST_NEGATIVES", 20)
    monkeypatch.setattr(svm, "MOST_WEIGHTS", 8)
    few = [each for each in TRAIN if each.subject == "physics"] + [TEST[3], TEST[4]]
    method = train_method("svm", few, SCIENCE)
    assert method.weights.nnz <= 16
    assert labels(method, [TEST[5]])[0][0].id == "cells"
