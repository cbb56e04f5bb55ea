"""A search's filters as SQL."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_, case, func, or_, select

from lessontag.ages import ADULT, OLDEST, STAGE_STARTS, STAGES, AgeRange, parse_range, stage_span
from lessontag.catalogue.parts import Kind
from lessontag.catalogue.resources import STATE, State
from lessontag.catalogue.tables import courses, labels, resources
from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.subjects import subject_id
from lessontag.errors import InvalidError
from lessontag.language.cues import find_cue
from lessontag.tagging.labels import SURE

_youngest = resources.c.age_min
_oldest = func.coalesce(resources.c.age_max, OLDEST + 1)


@dataclass(frozen=True)
class Filters:
    age: str | None = None
    subject: str | None = None
    point: str | None = None
    language: str | None = None
    author: str | None = None
    publication: str | None = None
    course: str | None = None
    external_id: str | None = None
    status: State | None = None
    kind: Kind | None = None
    parent: int | None = None
    year: int | None = None
    grade: str | None = None
    """As a teacher writes it: Year 8, 八年级, 8 класс."""
    ids: Collection[int] | None = None


def conditions(filters: Filters, shelf: Shelf) -> list[ColumnElement[bool]]:
    """An age matches here whether it is sure or suggested; the search tells the two apart."""
    found = [
        resources.c[name] == value
        for name in ("language", "author", "publication", "external_id", "kind", "year")
        if (value := getattr(filters, name))
    ]
    if filters.parent is not None:
        found.append(resources.c.parent_id == filters.parent)
    if filters.age:
        found.append(_age(filters.age))
    if filters.grade:
        ages = grade_ages(filters.grade)
        found.append(_enters(ages.min, OLDEST + 1 if ages.max is None else max(ages.max, ages.min + 1)))
    if filters.ids is not None:
        found.append(resources.c.id.in_(filters.ids))
    if filters.subject:
        found.append(resources.c.subject == subject_id(filters.subject))
    if filters.point:
        found.append(_point(filters.point, shelf))
    if filters.course:
        found.append(resources.c.course_id.in_(select(courses.c.id).where(courses.c.name == filters.course)))
    if filters.status:
        found.append(STATE == filters.status)  # noqa: SIM300
    return found


def grade_ages(grade: str) -> AgeRange:
    if cue := find_cue(grade):
        return cue.ages
    raise InvalidError(f"'{grade}' is not a school grade. Write one such as Year 8, 八年级 or 8 класс.")


def _age(text: str) -> ColumnElement[bool]:
    if text in STAGES:
        return _stage(text)
    if text == "children":
        return _youngest + func.coalesce(resources.c.age_max, AgeRange(0, None).end) < 2 * ADULT
    try:
        ages = parse_range(text)
    except InvalidError:
        raise InvalidError(
            f"'{text}' is not an age. Write a number (9), a range, youngest first (7-11), "
            f"or one of {', '.join(STAGES)}, children."
        ) from None
    return and_(_youngest <= (OLDEST if ages.max is None else ages.max), _oldest >= ages.min)


def _stage(stage: str) -> ColumnElement[bool]:
    """`AgeRange.stages` in SQL: each resource by the school system of its own language."""

    def bound(side: int) -> ColumnElement[int]:
        ages = {language: stage_span(stage, language)[side] for language in STAGE_STARTS}
        return case(ages, value=resources.c.language, else_=stage_span(stage, None)[side])

    return _enters(bound(0), bound(1))


def _enters(start: ColumnElement[int] | int, stop: ColumnElement[int] | int) -> ColumnElement[bool]:
    """School years share their ends, so Year 7 (11-12) is not in Year 8 (12-13)."""
    return and_(_youngest < stop, or_(_oldest > start, _youngest >= start))


def _point(reference: str, shelf: Shelf) -> ColumnElement[bool]:
    curriculum, point = shelf.point(reference)
    references = [f"{curriculum.name}:{member.id}" for member in curriculum.subtree(point)]
    return resources.c.id.in_(
        select(labels.c.resource_id).where(
            labels.c.value.in_(references), labels.c.facet == "point", labels.c.status.in_(SURE)
        )
    )
