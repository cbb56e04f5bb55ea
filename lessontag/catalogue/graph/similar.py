"""Resources that are like another, or like a pasted question: those that share its points and its telling words."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from heapq import nlargest

from sqlalchemy import Connection, Select, or_, select

from lessontag.catalogue.access import Actor, can_see
from lessontag.catalogue.graph.openings import Opening, load_openings, without_copies
from lessontag.catalogue.graph.scope import SURE_POINT, countable
from lessontag.catalogue.graph.suggestions import Suggestion, load_suggestions
from lessontag.catalogue.graph.telling import Telling, content_terms, telling_words
from lessontag.catalogue.resources import get_resource
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import labels, resources
from lessontag.language.analysis import Analysis, analyse

_READ = 10_000  # characters
_COMPARED = 100
_POINTS_FOLLOWED, _HOLDERS_OF_A_POINT = 12, 300
_POINTS_WEIGHT = 0.25
_MOST_UNLESS_IDENTICAL = 0.99  # numbers are not compared, so two variants of a question can share everything else
# With no point in common, it takes this many words and this share of their weight.
_LEAST_WORDS, _LEAST_SHARE = 2, 0.15
_WORDS_SHOWN = 6


@dataclass(frozen=True)
class Likeness:
    score: float
    """From 0 to 1."""
    identical: bool
    shared_points: list[str]
    shared_words: list[str]


@dataclass(frozen=True)
class Match(Likeness, Suggestion):
    pass


def similar_resources(catalogue: Catalogue, actor: Actor, resource_id: int, limit: int = 10) -> list[Match]:
    """Never its own parent or parts. Exam papers are offered for a paper, and their questions for anything else."""
    get_resource(catalogue, actor, resource_id)
    with catalogue.database.reading() as connection:
        own = load_openings(connection, [resource_id], _READ).get(resource_id)
        if own is None:
            return []
        parent = connection.scalar(select(resources.c.parent_id).filter_by(id=resource_id))
        among = select(resources.c.id).where(
            can_see(actor),
            resources.c.kind.not_in(("question" if own.kind == "exam" else "exam", "package")),
            resources.c.id.not_in([resource_id, parent or resource_id]),
            or_(resources.c.parent_id.is_(None), resources.c.parent_id != resource_id),
        )
        return _matches(catalogue, connection, actor, own, among, limit, questions_first=False)


def similar_to_text(
    catalogue: Catalogue, actor: Actor, text: str, points: Collection[str], limit: int, *, is_paper: bool = False
) -> list[Match]:
    """Exam papers for a paper; for anything else, questions first."""
    own = Opening(text[:_READ], len(text), points=frozenset(points))
    wanted = [can_see(actor), resources.c.kind == "exam"] if is_paper else countable(actor)
    with catalogue.database.reading() as connection:
        among = select(resources.c.id).where(*wanted)
        return _matches(catalogue, connection, actor, own, among, limit, questions_first=not is_paper)


def _matches(
    catalogue: Catalogue,
    connection: Connection,
    actor: Actor,
    own: Opening,
    among: Select[int],
    limit: int,
    *,
    questions_first: bool,
) -> list[Match]:
    analysis = analyse(own.text)
    comparison = _Comparison(own, analysis, telling_words(connection, analysis, among))
    openings = load_openings(connection, comparison.shortlist(_points_shared(connection, own.points, among)))
    alike = {key: found for key, other in openings.items() if (found := comparison.likeness(key, other))}

    def rank(key: int) -> tuple[bool, bool, float, int]:
        return alike[key].identical, questions_first and openings[key].is_question, alike[key].score, key

    copies = without_copies(sorted(alike, key=rank, reverse=True), openings, limit)
    suggestions = load_suggestions(catalogue, connection, actor, copies, openings)
    return [Match(**vars(suggestion), **vars(alike[suggestion.id])) for suggestion in suggestions]


def _points_shared(connection: Connection, points: Collection[str], among: Select[int]) -> Counter[int]:
    query = among.join(labels).where(*SURE_POINT)
    query = query.order_by(labels.c.resource_id.desc()).limit(_HOLDERS_OF_A_POINT)
    step = len(points) // _POINTS_FOLLOWED + 1  # a book's, from end to end
    return Counter(
        key for point in sorted(points)[::step] for key in connection.scalars(query.where(labels.c.value == point))
    )


class _Comparison:
    def __init__(self, own: Opening, analysis: Analysis, telling: Telling) -> None:
        self._own, self._analysis, self._telling = own, analysis, telling
        # A word that no other resource holds counts against every match, at half the weight of the rarest other.
        weights = telling.weights.values()
        self._total = sum(weights) + telling.unheld * max(weights, default=1) / 2

    def shortlist(self, points_shared: Counter[int]) -> list[int]:
        """The resources that are worth reading, by what the indexes say of them."""
        held, followed = self._telling.held, min(len(self._own.points), _POINTS_FOLLOWED) or 1

        def promise(key: int) -> tuple[float, int]:
            return self._score(self._share(held.get(key, ())), points_shared[key] / followed), key

        return nlargest(_COMPARED, held.keys() | points_shared.keys(), key=promise)

    def likeness(self, key: int, other: Opening) -> Likeness | None:
        terms = content_terms(analyse(other.text))
        held = terms | self._telling.held.get(key, set())
        shared = [term for term in self._telling.weights if term in held]
        points, share = self._own.points & other.points, self._share(shared)
        identical = other.identity == self._own.identity
        if not (identical or points or (len(shared) >= _LEAST_WORDS and share >= _LEAST_SHARE)):
            return None
        # A long text holds many words by chance.
        share *= min(1, self._own.length / max(other.length, 1)) ** 0.25
        score = self._score(share, len(points) / (len(self._own.points | other.points) or 1))
        words = [self._analysis.spelling(term) for term in shared[:_WORDS_SHOWN]]
        return Likeness(1 if identical else round(score * _MOST_UNLESS_IDENTICAL, 3), identical, sorted(points), words)

    def _share(self, terms: Collection[str]) -> float:
        return sum(map(self._telling.weights.__getitem__, terms)) / (self._total or 1)

    def _score(self, words: float, points: float) -> float:
        return (1 - _POINTS_WEIGHT) * words + _POINTS_WEIGHT * points if self._own.points else words
