"""A page of a search as a person reads it: each result with its setting, and nothing said twice."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, exists, func, select

from lessontag.catalogue.access import Actor, can_change, can_see
from lessontag.catalogue.resources import load_resources
from lessontag.catalogue.search import Hit, Page, Search, search
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import courses, resources, texts
from lessontag.language.snippets import Snippet, highlighted, leaving_out

_OPENING = 200
_UNTITLED_LENGTH, _LONGEST_TITLE = 80, 110


@dataclass(frozen=True)
class Card:
    resource: Hit
    title: Snippet
    snippet: Snippet
    parent_title: str | None
    """None too where the actor may not see the parent."""
    can_change: bool


@dataclass(frozen=True)
class Listing:
    page: Page
    cards: list[Card]
    course_titles: dict[str, str]
    titles: dict[int, str]
    """Of the resources that the search names, and of the results' parents."""
    newest: int
    """What is uploaded later is not among the results that the person has seen counted."""


def list_results(catalogue: Catalogue, actor: Actor, wanted: Search) -> Listing:
    with catalogue.database.reading() as connection:
        newest = connection.scalar(
            select(resources.c.id).where(can_see(actor)).order_by(resources.c.id.desc()).limit(1)
        )
    page = search(catalogue, actor, wanted)
    named = {wanted.filters.parent, wanted.copies_of, *(hit.parent for hit in page.items)}
    opening = func.coalesce(func.nullif(func.substr(texts.c.text, 1, _OPENING), ""), resources.c.description, "")
    query = select(resources.c.id, can_change(actor).label("allowed"), opening.label("opening")).outerjoin(texts)
    with catalogue.database.reading() as connection:
        titles = {each.id: each.title for each in load_resources(catalogue, connection, actor, [*filter(None, named)])}
        rows = {row.id: row for row in connection.execute(query.where(resources.c.id.in_(h.id for h in page.items)))}
        names = {*page.facets["course"], *filter(None, (wanted.filters.course, *(hit.course for hit in page.items)))}
        course_titles = _course_titles(connection, actor, names)
    cards = [
        Card(hit, *_worded(hit, row.opening, wanted), titles.get(hit.parent or 0), bool(row.allowed))
        for hit in page.items
        if (row := rows.get(hit.id))
    ]
    return Listing(page, cards, course_titles, titles, newest or 0)


def _worded(hit: Hit, opening: str, wanted: Search) -> tuple[Snippet, Snippet]:
    """A title that was taken from the text is not said again. A question's may follow a passage that it shares."""
    line, snippet = " ".join(opening.partition("\n")[0].split()), hit.snippet
    number = f"{hit.number}. " if hit.number and hit.title.startswith(f"{hit.number}. ") else ""
    title = " ".join(hit.title.removeprefix(number).split())
    is_cut, words = title.endswith("…") or len(hit.title) == _UNTITLED_LENGTH, title.removesuffix("…")
    if is_cut and line.startswith(words) and len(line) <= _LONGEST_TITLE:
        title, words, is_cut = line, line, False
    elif is_cut and (number or line.startswith(words)):
        words = words[:space] if (space := words.rfind(" ", -20)) > 0 else words
        title = f"{words}…"
    if number or title == line or (is_cut and line.startswith(words)):
        snippet = leaving_out(snippet, words, is_cut=is_cut, anywhere=bool(number))
    return highlighted(number + title, wanted.words, wanted.marked), snippet


def _course_titles(connection: Connection, actor: Actor, names: Collection[str]) -> dict[str, str]:
    """A name that two sources give to different courses keeps both titles, since its filter finds both."""
    is_seen = exists().where(resources.c.course_id == courses.c.id, can_see(actor))
    query = select(courses.c.name, func.coalesce(courses.c.title, courses.c.name)).distinct()
    found: dict[str, list[str]] = {}
    for name, title in connection.execute(query.where(courses.c.name.in_(names), is_seen)):
        found.setdefault(name, []).append(title)
    return {name: " / ".join(sorted(titles)) for name, titles in found.items()}
