"""Changing many resources at once. Each is a transaction of its own, so one that is refused holds up no other."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import select

from lessontag.catalogue import parts
from lessontag.catalogue.access import Actor, can_change, can_see
from lessontag.catalogue.labels import Choice
from lessontag.catalogue.resources import Resource, change_details, correct_labels, load_resources
from lessontag.catalogue.search import Search, all_found, with_copies
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import resources
from lessontag.errors import ForbiddenError, InvalidError, NotFoundError, TooLargeError

MOST_CHANGED = 2000
_MOST_NAMED = 100

Reason = Literal["forbidden", "gone", "question", "no course"]


@dataclass(frozen=True)
class Refusal:
    reason: Reason
    count: int
    resources: list[Resource]
    """The first of them that the actor may see."""


@dataclass(frozen=True)
class Outcome:
    changed: int
    refusals: list[Refusal]


def selected(catalogue: Catalogue, actor: Actor, wanted: Search, ids: Collection[int]) -> list[int]:
    """These results of a search, with the copies that they stand for."""
    return _limited(with_copies(catalogue, actor, wanted, _limited(ids)))


def all_selected(catalogue: Catalogue, actor: Actor, wanted: Search, newest: int) -> list[int]:
    """Every match but those uploaded since the person saw the results."""
    return _limited([key for key in all_found(catalogue, actor, replace(wanted, collapse=False)) if key <= newest])


def relabel(catalogue: Catalogue, actor: Actor, ids: Sequence[int], confirm: Choice, reject: Choice) -> Outcome:
    """A label that is wrong is refused at the first resource, before any has changed."""
    if confirm == reject == Choice():
        raise InvalidError("Choose a subject, an age or a point.")
    return _each(catalogue, actor, ids, {}, lambda key: correct_labels(catalogue, actor, key, confirm, reject))


def share(catalogue: Catalogue, actor: Actor, ids: Sequence[int], shared: bool) -> Outcome:
    query = select(*resources.c["id", "parent_id", "course_id"], parts.is_cut().label("is_cut"))
    with catalogue.database.reading() as connection:
        rows = connection.execute(query.where(resources.c.id.in_(ids), can_see(actor), can_change(actor))).all()
    own, cut = {row.id for row in rows}, {row.id for row in rows if row.is_cut}
    refused: dict[int, Reason] = {row.id: "question" for row in rows if row.is_cut and row.parent_id not in own}
    refused |= {row.id: "no course" for row in rows if row.course_id is None and not shared}

    def change(key: int) -> None:
        if key not in cut:  # a question follows its paper
            change_details(catalogue, actor, key, {"shared": shared})

    return _each(catalogue, actor, ids, refused, change)


def _each(
    catalogue: Catalogue, actor: Actor, ids: Sequence[int], refused: dict[int, Reason], change: Callable[[int], object]
) -> Outcome:
    by_reason: dict[Reason, list[int]] = {}
    for key in ids:
        try:
            if not (reason := refused.get(key)):
                change(key)
        except ForbiddenError:
            reason = "forbidden"
        except NotFoundError:
            reason = "gone"
        if reason:
            by_reason.setdefault(reason, []).append(key)
    with catalogue.database.reading() as connection:
        refusals = [
            Refusal(reason, len(keys), load_resources(catalogue, connection, actor, keys[:_MOST_NAMED]))
            for reason, keys in by_reason.items()
        ]
    return Outcome(len(ids) - sum(each.count for each in refusals), refusals)


def _limited(ids: Collection[int]) -> list[int]:
    if len(ids) > MOST_CHANGED:
        raise TooLargeError(f"Up to {MOST_CHANGED:,} resources can be changed at once. Narrow the search.")
    return sorted(ids)
