"""`lessontag graph`"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lessontag.cli.reporting import CHAPTER, JSON, SOURCE, as_admin, echo_json, indented

if TYPE_CHECKING:
    from lessontag.catalogue.graph.network import Graph, Neighbourhood

_PAIRS_SHOWN = 20


@click.command("graph")
@click.argument("name")
@click.option("--point", help="Show one point's relations: its id, name or alias.")
@CHAPTER
@click.option("--course", help="Count only this course's resources.")
@SOURCE
@click.option("--neo4j", "folder", type=click.Path(file_okay=False, path_type=Path), help="Write import files here.")
@JSON
def command(name: str, point: str | None, folder: Path | None, as_json: bool, **narrowed: str | None) -> None:
    """Show how often a curriculum's points are examined, which occur together and which depend on which."""
    from lessontag.catalogue.graph.neo4j import neo4j_files
    from lessontag.catalogue.graph.network import MOST_PAIRS, Graph, neighbourhood, whole_graph
    from lessontag.catalogue.graph.scope import Scope

    if point is not None and narrowed["chapter"]:
        raise click.UsageError("Give --point or --chapter, not both.")
    scope, most = Scope(name, **narrowed), None if folder else MOST_PAIRS
    with as_admin() as opened:
        graph = whole_graph(*opened, scope, most=most) if point is None else neighbourhood(*opened, scope, point)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        for filename, content in neo4j_files(graph).items():
            (folder / filename).write_bytes(content)
        click.echo(f"Wrote {len(graph.nodes):,} nodes and {len(graph.edges):,} relationships to {folder}.", err=as_json)
    if as_json:
        echo_json(graph)
    elif not folder:
        click.echo("\n".join(_whole(graph) if isinstance(graph, Graph) else _relations(graph)))


def _whole(graph: Graph) -> Iterator[str]:
    yield f"Resources with a point of {graph.curriculum}: {graph.resources:,}\n"
    for indent, node in indented(graph.nodes):
        yield f"{node.count:7,}  {indent}{node.name}"
    names = {node.id: node.name for node in graph.nodes}
    if depends := [edge for edge in graph.edges if edge.kind == "depends"]:
        yield "\nDependencies"
        yield from (f"  {names[e.source]} depends on {names[e.target]}{' (inferred)' * e.inferred}" for e in depends)
    if pairs := [edge for edge in graph.edges if edge.kind == "together"][:_PAIRS_SHOWN]:
        yield "\nMost often together"
        yield from (f"{edge.count:7,}  {names[edge.source]} + {names[edge.target]}" for edge in pairs)


def _relations(found: Neighbourhood) -> Iterator[str]:
    yield f"{' > '.join((*found.path, found.point.name))} ({found.point.id})\nResources: {found.point.count:,}"
    for row in found.relations:
        notes = ([f"{row.count:,} in common"] if row.count else []) + ["inferred"] * row.inferred
        yield f"  {row.relation:13}{row.name}" + f" ({', '.join(notes)})" * bool(notes)
