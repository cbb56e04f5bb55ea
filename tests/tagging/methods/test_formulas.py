"""Each formula on an example small enough to work out separately. The working is in the comments."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.sparse import csr_array

from lessontag.ages import AgeRange
from lessontag.language.analysis import analyse
from lessontag.tagging.calibration import chance
from lessontag.tagging.methods import class_weights, density, knn, mahalanobis, perceptron, point_terms, svm
from lessontag.tagging.methods.age_groups import age_groups
from lessontag.tagging.methods.age_method import centres
from lessontag.tagging.methods.confidence import fit_confidence, held_out
from lessontag.tagging.methods.style_features import FEATURES, age_features
from lessontag.tagging.records import Record

# Five texts and the terms a, b and c. The first three are of class 0.
COUNTS = csr_array(np.array([[1, 0, 1], [3, 1, 1], [0, 0, 1], [1, 2, 1], [0, 2, 1]], float))
CLASSES = np.array([0, 0, 0, 1, 1])


def test_idf():
    # a and b are each in 3 texts of 5, and c is in all.
    assert class_weights.idf(COUNTS) == approx([math.log(5 / 3), math.log(5 / 3), 0])


def test_td_cd_and_mf():
    # In class 0, a occurs 1 + 3 times of 5, in 2 texts of 3; its mean there is 2, so MF = (1² + 1²) / 2.
    # b occurs 1 time of 5, in 1 text of 3. c occurs 3 times of 5, once in every text.
    share, cover, variance = class_weights.class_factors(COUNTS, np.arange(3))
    assert share == approx([4 / 5, 1 / 5, 3 / 5])
    assert cover == approx([2 / 3, 1 / 3, 1])
    assert variance == approx([1, 0, 0])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        # Class 0: a = 4/5 × 2/3 × 1/(1+1), b = 1/5 × 1/3 × 1. Class 1: a = 1/5 × 1/2 × 1, b = 4/5 × 1 × 1.
        ("knn", [[4 / 15, 1 / 15], [1 / 10, 4 / 5]]),
        # Only a in class 0 has any variance: 4/5 × 2/3 × 1.
        ("knn-printed", [[8 / 15, 0], [0, 0]]),
        ("knn-plain", [[1, 1], [1, 1]]),
    ],
)
def test_class_weights(name, expected):
    weights = class_weights.class_weights(COUNTS, CLASSES, 2, knn.READINGS[name])
    assert weights[:, :2] / math.log(5 / 3) == approx(np.array(expected))


def test_chi_square():
    # b against class 1: A = 2, B = 1, C = 0, D = 2, so 5 × (4 - 0)² / (3 × 2 × 2 × 3) = 20/9.
    # a against class 0: A = 2, B = 1, C = 1, D = 1, so 5 × (2 - 1)² / 36. Each counts only where it is commoner.
    assert class_weights.chi_square(COUNTS, CLASSES == 1) == approx([0, 20 / 9, 0])
    assert class_weights.chi_square(COUNTS, CLASSES == 0) == approx([5 / 36, 0, 0])
    assert class_weights.best_terms(COUNTS, CLASSES, 500).tolist() == [0, 1]


def test_cosines_use_each_terms_largest_class_weight():
    # The texts above, with a = atom, b = bone and c = class. The largest weights are 4/15 and 4/5, or 1 to 3.
    # "atom atom bone" is then (2, 3), and the training texts are (1, 0), (3, 3), (1, 6) and (0, 6).
    rows = zip(COUNTS.toarray().astype(int), ["physics"] * 3 + ["zoology"] * 2, strict=True)
    records = [Record(0, "atom " * a + "bone " * b + "class " * c, subject=subject) for (a, b, c), subject in rows]
    model = knn.train("knn", records, None)
    assert model.terms == ["atom", "bone"]
    expected = np.array([2 / 1, 15 / math.sqrt(18), 20 / math.sqrt(37), 18 / 6]) / math.sqrt(13)
    assert model.cosines(np.array([0, 1]), np.array([2, 1])) == approx(expected)


def test_votes_then_summed_similarity():
    # Two weak neighbours outvote a strong one. At two each, 0.5 + 0.5 beats 0.8 + 0.1.
    assert knn.vote(np.array([0, 1, 1]), np.array([0.9, 0.2, 0.2])) == (1, 1)
    assert knn.vote(np.array([0, 0, 1, 1]), np.array([0.8, 0.1, 0.5, 0.5])) == (1, 0)
    assert knn.vote(np.array([1, 1, 0, 0]), np.array([0.8, 0.1, 0.5, 0.5])) == (0, 0)


def thinned(places, classes, min_points):
    """Texts on a line, with ε = 1."""
    near = (abs(np.subtract.outer(places, places)) <= 1) & ~np.eye(len(places), dtype=bool)
    return np.flatnonzero(density.thin(near, np.array(classes), min_points)).tolist()


def test_cutting_inside_a_class():
    # Five texts have 4 neighbours each. Text 0 cuts 1 and 2, which leaves each 2. The far text stays.
    assert thinned([0, 0.1, 0.2, 0.3, 0.4, 9], [0] * 6, 2) == [0, 3, 4, 5]
    assert thinned([0, 0.1, 0.2, 0.3, 0.4, 9], [0] * 6, 4) == [0, 1, 2, 3, 4, 5]


def test_cutting_at_a_boundary():
    # Texts 0 to 3 have 3 neighbours of their own class, and all see text 4, which is not dense, so they cut nothing.
    # Text 4 cuts 0 and 1; then 2 and 3 have one such neighbour each and are no longer dense.
    assert thinned([0, 0.1, 0.2, 0.3, 0.9], [0, 0, 0, 0, 1], 1) == [2, 3, 4]
    # Two crowds of three overlap. Text 0 cuts text 3, and then text 4 cuts text 0: two are left of each.
    assert thinned([0, 0.1, 0.2, 0.3, 0.4, 0.5], [0, 0, 0, 1, 1, 1], 1) == [1, 2, 4, 5]


def test_epsilon_is_the_mean_reach_of_the_vote():
    # At 0°, 10°, 20° and 90° the second neighbours are 20°, 10°, 20° and 80° away. The mean cosine is 0.76, or 41°.
    # So the first three are neighbours, and at MinPts 1 text 0 cuts text 1.
    angles = np.radians([0, 10, 20, 90])
    vectors = csr_array(np.column_stack([np.cos(angles), np.sin(angles)]))
    assert density.kept_rows(vectors, np.zeros(4, int), 1, 2).tolist() == [0, 2, 3]


def test_each_region_is_cut_by_itself(monkeypatch):
    # Two crowds of ten copies, interleaved. Each is one region, and keeps MinPts + 1 texts.
    monkeypatch.setattr(density, "REGION", 10)
    classes = np.arange(20) % 2
    assert np.bincount(classes[density.kept_rows(csr_array(np.eye(2)[classes]), classes, 2, 5)]).tolist() == [3, 3]


def test_centres_weigh_each_text():
    # (3 × (0, 0) + 1 × (4, 8)) / 4 = (1, 2).
    found = centres(np.array([[0, 0], [4, 8], [5, 5]]), np.array([0, 0, 1]), np.array([3, 1, 2]))
    assert found.tolist() == [[1, 2], [5, 5]]


def test_mahalanobis_fit():
    # The centres are (1, 1) and (5, 1), and the residuals ±(1, 1) and ±(1, -1), so C is the identity.
    # The first feature's variance is 5, of which 4 lies between the groups. The second has none there.
    features = np.array([[0, 0], [2, 2], [4, 2], [6, 0]])
    model = mahalanobis.fit(features, np.array([0, 0, 1, 1]), np.ones(4))
    assert model["feature_weights"] == approx([1.8, 1])
    assert model["inverse"] == approx(np.eye(2) / 1.1)


def test_mahalanobis_distance():
    # C = [[2, 1], [1, 2]], so C⁻¹ = [[2, -1], [-1, 2]] / 3. F - R = (1, 3), and Λ makes it (2, 3).
    # ρ² = (2 × 4 - 2 × 6 + 2 × 9) / 3 = 14/3. The second centre is F itself.
    inverse = np.array([[2, -1], [-1, 2]]) / 3
    model = {"centres": np.array([[1, 1], [2, 4]]), "feature_weights": np.array([2, 1]), "inverse": inverse}
    assert mahalanobis.distances(model, np.array([[2, 4]]))[0] == approx([math.sqrt(14 / 3), 0])


def test_perceptron_outputs():
    # The hidden sums are 1 - 2 + 1 = 0 and ln 2, whose tanh are 0 and 3/5. The outputs are 3 + 1 and -6 + 0.
    model = {"hidden": [[1, 0], [-1, 0]], "hidden_bias": [1, math.log(2)], "output": [[7, 7], [5, -10]]}
    assert perceptron.outputs(model | {"output_bias": [1, 0]}, np.array([[1, 2]]))[0] == approx([4, -6])


def test_the_hidden_layer_learns_exclusive_or():
    features, classes = np.tile([[-1, -1], [-1, 1], [1, -1], [1, 1]], (10, 1)), np.tile([0, 1, 1, 0], 10)
    outputs = perceptron.outputs(perceptron.fit(features, classes, np.ones(40)), features)
    assert outputs.argmax(axis=1).tolist() == classes.tolist()


def test_a_points_terms_cover_its_questions():
    # The point has the first 3 questions of 8. TF × IDF: a = 2/3 × ln(8/3), b = 1/3 × ln(8/2), c = 1 × ln(8/9).
    # a covers two questions and b the third, so c is not chosen.
    held = csr_array(np.array([[1, 0, 1], [1, 0, 1], [0, 1, 1]] + [[0, 0, 1]] * 5, float))
    idf = point_terms.bank_idf(held)
    assert point_terms.ranked_terms(held[:3], idf)[1] == approx([0.6539, 0.4621, -0.1178], abs=1e-4)
    assert point_terms.covering_terms(held[:3], idf, least=0).tolist() == [0, 1]


def test_the_widest_margin():
    # Between (2, 0) and (0, 2), w = (t, -t) and b = 0 by symmetry, and w·(2, 0) = 1 gives t = 1/2.
    w, b = svm.plane(csr_array(2 * np.eye(2)), np.array([True, False]), np.ones(2))
    assert [*w, b] == approx([0.5, -0.5, 0], abs=0.01)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("他在很长的路上测量速度", {"测量", "速度"}),
        ("Он измерил большую скорость на дороге", {"измерить", "скорость", "дорога"}),
        ("She measured the enormous speed of a small car", {"measur", "speed", "car"}),
    ],
)
def test_function_words_and_adjectives_are_dropped(text, kept):
    assert set(point_terms.content_terms(analyse(text))) - {"很", "路上"} == kept


def test_style_features():
    # Sentences of 3, 3 and 6 words. 12 words of 42 letters, 10 of them different; two have 7 or more.
    # "Is it big?" with its quotation marks is 12 of the 59 characters.
    found = age_features(analyse('"Is it big?" The cat ran! Yes, the elephant ran quickly on.'))
    assert list(found) == list(FEATURES)
    expected = {"sentence_length": 4, "sentence_spread": math.sqrt(2), "commas": 1 / 3, "word_length": 42 / 12}
    expected |= {"long_words": 2 / 12, "variety": 10 / 12, "questions": 1 / 3, "exclamations": 1 / 3}
    expected |= {"dialogue": 12 / 59, "verbs": 2 / 12, "adjectives": 1 / 12, "adverbs": 1 / 12, "pronouns": 1 / 12}
    assert {name: found[name] for name in expected} == approx(expected)


@pytest.mark.parametrize(
    ("easy", "hard"),
    [
        ("“你来！”他说。", "量子纠缠的非定域性对经典因果观念构成了根本性的挑战。"),
        ("— Где мама? — спросил он.", "Трансцендентальная апперцепция обусловливает синтетическое единство опыта."),
        ("“Come here!” he said.", "Epistemological scepticism undermines inferential justification altogether."),
    ],
)
def test_style_features_work_in_each_language(easy, hard):
    easy, hard = age_features(analyse(easy)), age_features(analyse(hard))
    assert all(easy[name] < hard[name] for name in ("sentence_length", "word_length", "word_rarity", "rare_words"))
    assert easy["dialogue"] > hard["dialogue"] == 0


def groups_of(*labels):
    records = [Record(0, "", **fields) for fields, count in labels for _ in range(count)]
    return list(dict.fromkeys(age_groups(records)))


def test_many_ages_are_merged_with_their_nearest():
    # Seven ages of 3 texts each. Joining 6 and 7 costs 1² × 3 × 3 / 6, and any other pair four times that.
    found = groups_of(*(({"age_min": age, "age_max": age}, 3) for age in (6, 7, 9, 11, 13, 15, 17)))
    assert list(map(str, found)) == ["6-7", "9-9", "11-11", "13-13", "15-15", "17-17"]


def test_a_rare_range_joins_a_group_without_widening_it():
    labels = ({"age_min": 7, "age_max": 9}, 9), ({"age_min": 3, "age_max": 16}, 1), ({"audience": "adult"}, 5)
    assert groups_of(*labels) == [AgeRange(7, 9), AgeRange(18, None)]


def test_audience_and_ranges_together():
    ranged, children = {"age_min": 7, "age_max": 9}, {"audience": "children"}
    assert groups_of((ranged, 3), (children, 4)) == [AgeRange(6, 17)]
    assert groups_of((ranged, 4), (children, 3)) == [AgeRange(7, 9), None]


def test_a_few_right_answers_do_not_make_a_method_sure():
    # 3 right of 3 gives (3 + 1) / (3 + 2).
    assert chance(fit_confidence([[0]] * 3, [True] * 3, 1), [0]) == approx(0.8, abs=0.01)


def test_held_out_texts_share_no_group_with_training():
    groups = np.arange(70) % 7
    folds = list(held_out([Record(0, "", group=f"author {group}") for group in groups]))
    assert sorted(np.concatenate([tried for _, tried in folds])) == list(range(70))
    assert all(set(groups[rows]).isdisjoint(groups[tried]) for rows, tried in folds)
