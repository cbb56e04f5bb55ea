"""What a course or an exam covers and misses in a curriculum."""

from typing import Any

from apiflask import APIBlueprint
from flask import render_template, request

from lessontag.ages import ADULT, AgeRange
from lessontag.catalogue.graph.choices import choices, usage
from lessontag.catalogue.graph.coverage import MOST_GAPS_FILLED, coverage
from lessontag.catalogue.graph.outline import outline
from lessontag.catalogue.resources import get_resource
from lms_adapter.api.graph_schemas import CoverageQuery
from lms_adapter.api.schemas import Line
from lms_adapter.signin import actor
from lms_adapter.state import catalogue, shelf

blueprint = APIBlueprint("coverage", __name__, url_prefix="/coverage", enable_openapi=False)

_SCHOOL_YEARS = [AgeRange(age, age + 1) for age in range(5, ADULT)]


class _Query(CoverageQuery, extra="ignore"):
    curriculum: Line = None
    q: Line = None


@blueprint.get("")
def show() -> str:
    query = _Query.model_validate({name: value for name, value in request.args.items() if value})
    if query.course is None and query.resource is None:
        return render_template("coverage_choices.html", query=query, found=choices(catalogue(), actor(), query.q or ""))
    paper = get_resource(catalogue(), actor(), query.resource) if query.resource else None
    used = usage(catalogue(), actor(), query.scope(""), query.resource)
    view: dict[str, Any] = {}
    if name := query.curriculum or next(iter(used.curricula), None):
        report = coverage(catalogue(), actor(), query.scope(name), query.resource, query.age)
        is_listed = bool(query.chapter) or report.total <= MOST_GAPS_FILLED
        view = {"report": report, "parts": outline(report), "is_listed": is_listed, "tree": shelf().get(name)}
    view["age_choices"] = dict.fromkeys([*_SCHOOL_YEARS, *([report.age] if name and query.age and report.age else [])])
    return render_template("coverage.html", query=query, paper=paper, used=used, shelf=shelf(), curriculum=name, **view)
