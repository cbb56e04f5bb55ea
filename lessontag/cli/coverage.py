"""`lessontag coverage`"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from lessontag.cli.reporting import CHAPTER, JSON, SOURCE, as_admin, echo_json, indented

if TYPE_CHECKING:
    from lessontag.catalogue.graph.coverage import Coverage


@click.command("coverage")
@click.argument("curriculum")
@click.option("--course", help="The course to report on.")
@SOURCE
@click.option("--resource", type=click.IntRange(1, 2**63 - 1), metavar="ID", help="An exam, in place of a course.")
@click.option("--age", help="Only the points taught at this age (9, 11-14), or 'all'. By default, the course's.")
@CHAPTER
@JSON
def command(curriculum: str, resource: int | None, age: str | None, as_json: bool, **narrowed: str | None) -> None:
    """Show which points of a curriculum a course or an exam covers and misses."""
    from lessontag.catalogue.graph.coverage import coverage
    from lessontag.catalogue.graph.scope import Scope

    with as_admin() as opened:
        report = coverage(*opened, Scope(curriculum, **narrowed), resource, age)
    if as_json:
        echo_json(report)
    else:
        click.echo("\n".join(_lines(report)))


def _lines(report: Coverage) -> Iterator[str]:
    taught = f" taught at {report.age}" if report.age else ""
    yield f"Covers {report.covered:,} of {report.total:,} points of {report.curriculum}{taught}."
    yield f"Resources: {report.resources:,}; with none of its points: {report.resources_without_points:,}.\n"
    for indent, line in indented(report.nodes):
        if line.kind != "point":
            yield f"{indent}{line.name}: {line.covered} of {line.total}"
            continue
        questions = ", ".join(question.number or f"#{question.id}" for question in line.questions)
        yield f"{indent}{line.name}: {line.count or 'missed'}" + f" (questions {questions})" * bool(questions)
        yield from (f"{indent}  try #{filler.id} {filler.title}" for filler in line.fillers or ())
    if report.points_outside_age:
        yield "\nCovered, but taught at another age"
        yield from (f"  {node.name}: {node.count}" for node in report.points_outside_age)
    if report.resources_outside_age:
        yield f"\nResources for another age: {report.resources_outside_age_total:,}"
        yield from (f"  #{found.id} {found.title} ({found.age})" for found in report.resources_outside_age)
