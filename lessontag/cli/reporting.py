"""What the commands that report on the catalogue share."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from lessontag.catalogue.access import Actor
    from lessontag.catalogue.graph.network import Node
    from lessontag.catalogue.store import Catalogue

CHAPTER = click.option("--chapter", help="Show only this chapter or section: its id, name or alias.")
SOURCE = click.option("--source", help="The course's source, where several have a course of that name.")
JSON = click.option("--json", "as_json", is_flag=True, help="Print what the API would answer.")


@contextmanager
def as_admin() -> Iterator[tuple[Catalogue, Actor]]:
    """For reading only: whoever can run a command can read the database, and needs no account."""
    from lessontag.catalogue.access import Actor
    from lessontag.catalogue.store import Catalogue
    from lessontag.settings import load_settings

    with closing(Catalogue(load_settings())) as catalogue:
        yield catalogue, Actor(0, "command line", "admin", 0, frozenset())


def echo_json(report: Any) -> None:
    click.echo(json.dumps(asdict(report), ensure_ascii=False))


def indented[N: Node](nodes: Sequence[N]) -> Iterator[tuple[str, N]]:
    depths: dict[str | None, int] = {}
    for node in nodes:
        depths[node.id] = depths.get(node.parent, -1) + 1
        yield "  " * depths[node.id], node
