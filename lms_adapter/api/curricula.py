"""The curricula, so that a caller can name a point in a filter or a correction."""

from apiflask import APIBlueprint
from pydantic import BaseModel

from lessontag.catalogue.curricula import find_curriculum
from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Point
from lms_adapter.state import catalogue

blueprint = APIBlueprint("curricula", __name__, url_prefix="/api/v1/curricula", tag="Curricula")


class CurriculumEntry(BaseModel):
    name: str
    built_in: bool
    enabled: bool


class CurriculumList(BaseModel):
    items: list[CurriculumEntry]


class CurriculumPoints(BaseModel):
    name: str
    points: list[Point]


@blueprint.get("")
@blueprint.output(CurriculumList)
def find() -> CurriculumList:
    """List the curricula"""
    shelf = _shelf()
    return CurriculumList(
        items=[
            CurriculumEntry(name=name, built_in=name not in shelf.own, enabled=name not in shelf.switched_off)
            for name in shelf.names()
        ]
    )


@blueprint.get("/<name>")
@blueprint.output(CurriculumPoints)
def read(name: str) -> CurriculumPoints:
    """Read a curriculum's chapters, sections and points"""
    points = find_curriculum(_shelf(), name).points
    return CurriculumPoints(name=name, points=[point for point in points if not point.retired])


def _shelf() -> Shelf:
    with catalogue().database.reading() as connection:
        return catalogue().shelf(connection)
