"""A curriculum's graph: its chapters, one chapter, or one point."""

from typing import Any

from apiflask import APIBlueprint
from flask import render_template, request
from pydantic import BaseModel

from lessontag.catalogue.curricula import find_curriculum
from lessontag.catalogue.graph.choices import usage
from lessontag.catalogue.graph.network import neighbourhood
from lessontag.catalogue.graph.picture import picture
from lessontag.catalogue.graph.practice import practice
from lessontag.catalogue.graph.scope import Scope
from lessontag.curriculum.lookup import points_named, points_near
from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.suggesting import suggest_points
from lessontag.curriculum.tree import Curriculum
from lms_adapter import diagram
from lms_adapter.api.schemas import Line
from lms_adapter.signin import actor
from lms_adapter.state import catalogue, shelf

blueprint = APIBlueprint("graph_page", __name__, url_prefix="/graph", enable_openapi=False)

_RESOURCES_SHOWN, _OFFERED_ELSEWHERE = 6, 5


class _Query(BaseModel):
    curriculum: Line = None
    chapter: Line = None
    point: Line = None
    course: Line = None
    source: Line = None
    page: int = 1


@blueprint.get("")
def show() -> tuple[str, int]:
    query, held = _Query.model_validate(request.args.to_dict()), shelf()
    used = usage(catalogue(), actor(), Scope("", None, query.course, query.source))
    stated = [name for name in [(query.point or "").partition(":")[0]] if name in held.names()]
    name = query.curriculum or next(iter([*stated, *used.curricula, *held.own]), None)
    view, status = _view(held, find_curriculum(held, name), query) if name else ({}, 200)
    return render_template("graph.html", query=query, shelf=held, used=used, curriculum=name, **view), status


def _view(held: Shelf, tree: Curriculum, query: _Query) -> tuple[dict[str, Any], int]:
    asked = query.point or query.chapter
    found = points_named(tree, asked) if asked else []
    if asked and len(found) != 1:
        offers = [(tree, point) for point in found or points_near(tree, asked)]
        others = [] if found else [pair for pair in suggest_points(held, asked) if pair[0] is not tree]
        view = {"asked": asked, "is_ambiguous": bool(found), "offers": offers, "others": others[:_OFFERED_ELSEWHERE]}
        return view, 200 if found else 404
    scope = Scope(tree.name, found[0].id if found else None, query.course, query.source)
    if not query.point:
        drawn = picture(catalogue(), actor(), scope, query.page)
        return {"tree": tree, "picture": drawn, "diagram": diagram.of_picture(drawn)}, 200
    around = neighbourhood(catalogue(), actor(), scope, found[0].id)
    return {
        "tree": tree,
        "around": around,
        "trail": tree.ancestors(found[0]),
        "diagram": diagram.of_neighbourhood(around),
        "resources": practice(catalogue(), actor(), scope, found[0].id, limit=_RESOURCES_SHOWN),
    }, 200
