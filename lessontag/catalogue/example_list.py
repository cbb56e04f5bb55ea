"""The stored examples, a page at a time."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, or_, select, true

from lessontag.catalogue.tables import examples
from lessontag.reading.document import tidy
from lessontag.tagging.records import Record

PAGE = 50


@dataclass(frozen=True)
class ExamplePage:
    total: int
    items: list[Record]


def count_examples(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(examples)) or 0


def find_examples(connection: Connection, words: str, start: int) -> ExamplePage:
    """Those that have these words in their text, or as their id or subject. The latest come first."""
    words = tidy(words)
    spellings = dict.fromkeys((words, words.lower(), words.capitalize()))  # SQLite folds only ASCII
    in_text = (examples.c.record["text"].as_string().contains(each, autoescape=True) for each in spellings)
    which = or_(examples.c.id == words, examples.c.subject == words, *in_text) if words else true()
    ids = connection.scalars(select(examples.c.id).where(which).order_by(examples.c.added_at.desc(), "id")).all()
    shown = ids[start : start + PAGE]
    stored = dict(connection.execute(select(examples.c.id, examples.c.record).where(examples.c.id.in_(shown))).all())
    return ExamplePage(len(ids), [Record(**stored[key]) for key in shown])
