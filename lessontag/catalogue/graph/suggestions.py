"""A resource as it is offered to someone who did not search for it."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection

from lessontag.catalogue.access import Actor
from lessontag.catalogue.graph.openings import Opening
from lessontag.catalogue.resources import Resource, load_resources
from lessontag.catalogue.store import Catalogue
from lessontag.language.snippets import snippet


@dataclass(frozen=True)
class Suggestion(Resource):
    text: str
    """A question in full, or the start of anything else."""
    is_question: bool
    copies: list[int]
    """Other resources with the same text, which are not listed."""


def load_suggestions(
    catalogue: Catalogue,
    connection: Connection,
    actor: Actor,
    copies: Mapping[int, list[int]],
    openings: Mapping[int, Opening],
) -> list[Suggestion]:
    found = []
    for resource in load_resources(catalogue, connection, actor, list(copies)):
        opening = openings[resource.id]
        is_whole = opening.is_question and opening.length <= len(opening.text)
        text = opening.text if is_whole else snippet(opening.text, ()).text
        found.append(
            Suggestion(**vars(resource), text=text, is_question=opening.is_question, copies=copies[resource.id])
        )
    return found
