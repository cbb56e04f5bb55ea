"""Training the plain pipeline. None of this is timed."""

import warnings
from bisect import bisect

import joblib
from scipy.sparse import csc_matrix
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.pipeline import make_pipeline

from benchmarks.corpora import LANGUAGES
from benchmarks.plain.pipeline import tokenised
from lessontag.curriculum.national import built_in, built_in_names, language_of

_BANDS, _BAND_STARTS = ("under 12", "12 to 14", "15 to 17", "adult"), (12, 15, 18)


def train(records, folder):
    for language in LANGUAGES:
        rows = [(tokenised(row["text"], language), row) for row in records if row["language"] == language]
        subject = _fit([(line, row["subject"]) for line, row in rows if row.get("subject")], least_texts=2)
        age = _fit([(line, _band(row)) for line, row in rows if row.get("age_min") is not None], least_texts=2)
        points = _fit(list(_points(language)), least_texts=1)
        # Dense, these weights take some 100 MB, and every call copies them to multiply by their transpose.
        points[-1].coef_ = csc_matrix(points[-1].coef_)
        joblib.dump((subject, age, points), folder / f"{language}.joblib")


def _fit(examples, least_texts):
    model = make_pipeline(
        TfidfVectorizer(analyzer=str.split, min_df=least_texts, sublinear_tf=True),
        SGDClassifier(max_iter=5, tol=None, random_state=0),
    )
    with warnings.catch_warnings():
        # Each point has one row, which scikit-learn takes for a sign of a regression problem.
        warnings.filterwarnings("ignore", "The number of unique classes")
        model.fit(*map(list, zip(*examples, strict=True)))
    # In this order the transpose needs no copy.
    model[-1].coef_ = model[-1].coef_.copy(order="F")
    return model


def _band(row):
    youngest = row["age_min"]
    return _BANDS[bisect(_BAND_STARTS, (youngest + (row.get("age_max") or max(youngest, 18) + 2)) / 2)]


def _points(language):
    """The points that Lessontag chooses among."""
    for curriculum in (built_in(name) for name in built_in_names() if language_of(name) == language):
        for point in filter(curriculum.is_leaf, curriculum.points):
            words = " ".join((point.name, *point.aliases, *point.terms))
            yield tokenised(words, language), f"{curriculum.name}:{point.id}"
