"""Scoring labels against labelled records."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from lessontag.ages import AgeRange
from lessontag.curriculum.shelf import Shelf
from lessontag.tagging.age.bands import broad_band
from lessontag.tagging.labels import AgeLabel, Labels
from lessontag.tagging.records import Record
from lessontag.tagging.subject.model import NOTHING
from lessontag.tagging.tagger import Tagger

LEAST_ROWS = 20

Pairs = Sequence[tuple[Record, Labels]]


@dataclass(frozen=True)
class SubjectScores:
    records: int
    macro_f1: float
    """Of the best guess, over the subjects with `LEAST_ROWS` records (or all, where none has so many)."""
    precision: float | None
    coverage: float
    f1: dict[str, float]
    confusion: dict[str, dict[str, int]]
    """True subject, then guess."""


@dataclass(frozen=True)
class AgeScores:
    """`off`, `precision` and `coverage` weigh the four broad bands of true age equally."""

    records: int
    off: float | None
    """Years from the middle of our range to the true range."""
    precision: float | None
    coverage: float | None
    width: float | None
    too_young: float | None
    """The share of texts for 15 and over whose applied range starts at 11 or under."""


@dataclass(frozen=True)
class AudienceScores:
    records: int
    accuracy: float


@dataclass(frozen=True)
class PointScores:
    records: int
    micro_f1: float
    macro_f1: float
    precision: float | None
    first: float
    """How often the top point is right."""


@dataclass(frozen=True)
class Scores:
    records: int
    subject: SubjectScores | None
    age: AgeScores | None
    audience: AudienceScores | None
    points: PointScores | None

    def figures(self) -> dict[str, tuple[int, dict[str, float]]]:
        """For each label that the records have: how many have it, and its measures by name."""
        return {
            facet: (found.records, {n.replace("_", " "): v for n, v in vars(found).items() if isinstance(v, float)})
            for facet, found in vars(self).items()
            if facet != "records" and found
        }


def tag_records(
    tagger: Tagger, records: Sequence[Record], shelf: Shelf, curriculum: str | None
) -> list[tuple[Record, Labels]]:
    tagged = tagger.tag(((record.text, replace(record.context, curriculum=curriculum)) for record in records), shelf)
    return [(record, labels) for record, (_, labels) in zip(records, tagged, strict=True)]


def score(pairs: Pairs, curriculum: str | None = None) -> Scores:
    """The records' points are CURRICULUM:ID references."""
    points = _points(pairs, curriculum) if curriculum else None
    return Scores(len(pairs), _subject(pairs), _age(pairs), _audience(pairs), points)


def subject_outcomes(pairs: Pairs) -> list[tuple[float, bool]]:
    """Each guess's confidence, and whether it was right."""
    return [
        (g.subject.confidence, g.subject.id == r.subject)
        for r, g in pairs
        if r.subject not in (None, NOTHING) and g.subject
    ]


def age_outcomes(pairs: Pairs) -> list[tuple[float, bool]]:
    return [(g.age.confidence, g.age.ages.overlaps(r.ages)) for r, g in pairs if r.ages and g.age]


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _subject(pairs: Pairs) -> SubjectScores | None:
    rows = [
        (record.subject, labels.subject) for record, labels in pairs if record.subject and record.subject != NOTHING
    ]
    if not rows:
        return None
    cells = Counter((true, label.id if label else "(none)") for true, label in rows)
    truths, guesses = Counter(true for true, _ in rows), Counter(label.id for _, label in rows if label)
    f1 = {name: 2 * cells[name, name] / (count + guesses[name]) for name, count in sorted(truths.items())}
    counted = [name for name in f1 if truths[name] >= LEAST_ROWS] or list(f1)
    applied = [label.id == true for true, label in rows if label and label.status == "applied"]
    confusion = {name: {guess: n for (true, guess), n in sorted(cells.items()) if true == name} for name in f1}
    return SubjectScores(
        len(rows),
        fmean(f1[name] for name in counted),
        _mean(applied),
        len(applied) / len(rows),
        f1,
        confusion,
    )


def _age(pairs: Pairs) -> AgeScores | None:
    rows = [(record.ages, labels.age) for record, labels in pairs if record.ages]
    if not rows:
        return None
    guessed = [(true, label) for true, label in rows if label]
    applied = [(true, label) for true, label in guessed if label.status == "applied"]

    def by_band(values: Sequence[tuple[AgeRange, float]]) -> float | None:
        bands = {broad_band(true) for true, _ in values}
        return _mean([fmean(value for true, value in values if broad_band(true) == band) for band in bands])

    older = [label for true, label in rows if true.min >= 15]
    return AgeScores(
        records=len(rows),
        off=by_band([(true, _years_off(true, label)) for true, label in guessed]),
        precision=by_band([(true, label.ages.overlaps(true)) for true, label in applied]),
        coverage=by_band([(true, bool(label and label.status == "applied")) for true, label in rows]),
        width=_mean([label.ages.end - label.min for _, label in applied]),
        too_young=_mean([bool(label and label.status == "applied" and label.min <= 11) for label in older]),
    )


def _years_off(true: AgeRange, label: AgeLabel) -> float:
    middle = label.ages.middle
    return max(true.min - middle, 0 if true.max is None else middle - true.max, 0)


def _audience(pairs: Pairs) -> AudienceScores | None:
    right = [bool(labels.age and labels.age.audience == record.audience) for record, labels in pairs if record.audience]
    return AudienceScores(len(right), fmean(right)) if right else None


def _points(pairs: Pairs, curriculum: str) -> PointScores | None:
    hits: Counter[str] = Counter()
    truths: Counter[str] = Counter()
    guesses: Counter[str] = Counter()
    firsts = []
    for record, labels in pairs:
        if record.points is None:
            continue
        true = {reference for reference in record.points if reference.startswith(f"{curriculum}:")}
        applied = {point.reference for point in labels.points if point.status == "applied"}
        truths.update(true)
        guesses.update(applied)
        hits.update(true & applied)
        firsts.append(bool(labels.points) and labels.points[0].reference in true)
    if not truths:
        return None
    return PointScores(
        records=len(firsts),
        micro_f1=2 * hits.total() / (truths.total() + guesses.total()),
        macro_f1=fmean(2 * hits[key] / (count + guesses[key]) for key, count in truths.items()),
        precision=hits.total() / guesses.total() if guesses else None,
        first=fmean(firsts),
    )
