"""The labels of a pasted question or exam paper, and the resources that are like it. Nothing is stored."""

import time
from collections.abc import Collection
from dataclasses import dataclass

from lessontag.catalogue.access import Actor
from lessontag.catalogue.graph.similar import Match, similar_to_text
from lessontag.catalogue.store import Catalogue
from lessontag.errors import InvalidError, TooLargeError
from lessontag.reading.document import Document, tidy
from lessontag.tagging.context import Context
from lessontag.tagging.documents import Submitted, tag_documents
from lessontag.tagging.labels import SURE, Labels
from lessontag.tagging.tagger import Tagger

MOST_CHARACTERS = 100_000


@dataclass(frozen=True, kw_only=True)
class IdentifiedQuestion(Labels):
    number: str
    text: str
    stem: str
    """What it shares with other questions."""


@dataclass(frozen=True, kw_only=True)
class Identified(Labels):
    milliseconds: float
    """The time that tagging took."""
    similar: list[Match]
    """For an exam paper, other papers."""
    questions: list[IdentifiedQuestion]
    """Empty unless it is an exam paper."""
    notice: str | None
    """Why it was not split, where a person would expect it to be."""


def identify(
    catalogue: Catalogue,
    actor: Actor,
    tagger: Tagger,
    text: str,
    curriculum: str | None = None,
    limit: int = 10,
    split: bool | None = None,
) -> Identified:
    """It is split and tagged as an upload would be."""
    text = _checked(text)
    with catalogue.database.reading() as connection:
        shelf = catalogue.shelf(connection)
    if curriculum:
        shelf.get(curriculum)
    started = time.perf_counter()
    (tagged,) = tag_documents(tagger, [Submitted(Document.of(text), Context(curriculum=curriculum), split)], shelf)
    milliseconds = round((time.perf_counter() - started) * 1000, 1)
    questions = [IdentifiedQuestion(**vars(each.labels), **vars(each.question)) for each in tagged.questions]
    points = [point.reference for point in tagged.labels.points if point.status in SURE]
    similar = similar_to_text(catalogue, actor, text, points, limit, is_paper=bool(questions))
    return Identified(
        **vars(tagged.labels), milliseconds=milliseconds, similar=similar, questions=questions, notice=tagged.notice
    )


def similar_questions(
    catalogue: Catalogue, actor: Actor, text: str, points: Collection[str], limit: int
) -> list[Match]:
    """For one question of a paper that `identify` has split, with the points that it was given there."""
    return similar_to_text(catalogue, actor, _checked(text), list(map(tidy, points)), limit)


def _checked(text: str) -> str:
    # A browser sends each line break as two characters.
    if len(text) - text.count("\r\n") > MOST_CHARACTERS:
        raise TooLargeError(f"The text is too long: the limit is {MOST_CHARACTERS:,} characters. Upload a longer one.")
    if not (text := tidy(text)):
        raise InvalidError("The text is empty.")
    return text
