"""What a search asks for, and the resources that match it, as SQL."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, get_args

from sqlalchemy import ColumnElement, Connection, Select, false, func, or_, select

from lessontag.catalogue.access import Actor, can_see
from lessontag.catalogue.facets import MOST_VALUES
from lessontag.catalogue.filters import Filters, conditions
from lessontag.catalogue.fulltext import index_of
from lessontag.catalogue.tables import resources, texts
from lessontag.curriculum.shelf import Shelf
from lessontag.language.exact import patterns
from lessontag.language.query import QueryWord, parse_phrase, parse_query, split_grade

Field = Literal["title", "text", "description", "author", "publication"]
FIELDS: tuple[Field, ...] = get_args(Field)

_TITLE_LENGTH = 80


@dataclass(frozen=True)
class Search:
    text: str = ""
    filters: Filters = Filters()  # noqa: RUF009
    suggested_ages: bool = False
    """List the resources that the age filter leaves out, in place of those that it keeps."""
    limit: int = 20
    cursor: str | None = None
    exact: bool = False
    """The text is one phrase."""
    match_case: bool = False
    fields: tuple[Field, ...] = ()
    collapse: bool = False
    """One result stands for all the matches that have its text."""
    copies_of: int | None = None
    uploads_first: bool = False
    """With no words, the parts of papers and packages come after all else."""
    explain: bool = False
    most_values: int | None = MOST_VALUES

    @cached_property
    def words(self) -> list[QueryWord]:
        return parse_phrase(self.text) if self.exact else parse_query(self.text)

    @cached_property
    def patterns(self) -> list[str]:
        """What an advanced search must find in the stored text."""
        is_advanced = self.exact or self.match_case or self.fields
        return patterns(self.text, is_phrase=self.exact, match_case=self.match_case) if is_advanced else []

    @property
    def marked(self) -> str | None:
        """The pattern to highlight, where the words' other forms do not count."""
        return "|".join(self.patterns) if self.exact or self.match_case else None

    @property
    def is_aged(self) -> bool:
        return bool(self.filters.age or self.filters.grade)

    def with_typed_grade(self) -> Search:
        """A grade among the words becomes the filter, in place of any age."""
        text, grade = split_grade(self.text)
        if self.exact or not grade:
            return self
        return replace(self, text=text, filters=replace(self.filters, grade=grade, age=None))


@dataclass(frozen=True)
class Matcher:
    """The catalogue at one moment, as one actor may see it."""

    connection: Connection
    shelf: Shelf
    actor: Actor

    def query(self, wanted: Search) -> Select[Any]:
        """The ids that a search finds, newest first."""
        query = select(resources.c.id).where(can_see(self.actor), *conditions(wanted.filters, self.shelf))
        if wanted.is_aged:
            query = query.where(resources.c.age_sure != wanted.suggested_ages)
        if wanted.copies_of is not None:
            original = select(resources.c.text_digest).where(resources.c.id == wanted.copies_of, can_see(self.actor))
            query = query.where(resources.c.text_digest == original.correlate(None).scalar_subquery())
        if wanted.text.strip() and not wanted.words and not wanted.exact:
            query = query.where(false())
        query = query.where(*(_holds(pattern, wanted.fields or FIELDS) for pattern in wanted.patterns))
        if wanted.words:
            return index_of(self.connection).matching(query, wanted.words)
        return query.order_by(resources.c.id.desc())

    def count(self, wanted: Search, most: int, *held: ColumnElement[bool]) -> int:
        found = self.query(wanted).where(*held).add_columns(resources.c.text_digest).order_by(None).limit(most)
        digest = found.subquery().c.text_digest
        copies = func.count(digest) - func.count(digest.distinct()) if wanted.collapse else 0
        return self.connection.scalar(select(func.count() - copies).select_from(digest.table)) or 0


def _holds(pattern: str, fields: tuple[Field, ...]) -> ColumnElement[bool]:
    # Not EXISTS, for which Postgres may check every text in the catalogue once, however few the index has left.
    text = select(texts.c.text).where(texts.c.resource_id == resources.c.id).scalar_subquery()
    opening = None if "text" in fields else func.substr(text, 1, _TITLE_LENGTH)
    title = func.coalesce(*resources.c["title", "own_title", "filename"], opening)
    details = (title if name == "title" else resources.c[name] for name in fields if name != "text")
    found = [each.is_not(None) & each.regexp_match(pattern) for each in details]  # SQLite calls Python even for a null
    return or_(*found, *[text.regexp_match(pattern)] * ("text" in fields))
