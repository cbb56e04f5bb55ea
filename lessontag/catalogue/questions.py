"""A stored exam paper's or question bank's table of questions by points."""

from itertools import batched, chain

from sqlalchemy import select

from lessontag.catalogue.access import Actor
from lessontag.catalogue.parts import part_documents
from lessontag.catalogue.resources import load_resources, missing
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import resources
from lessontag.errors import InvalidError
from lessontag.tagging.question_table import QuestionRow, QuestionTable


def question_table(catalogue: Catalogue, actor: Actor, resource_id: int) -> tuple[str, QuestionTable]:
    """The paper's title, and its table as people's corrections leave it."""
    with catalogue.database.reading() as connection:
        paper = next(iter(load_resources(catalogue, connection, actor, [resource_id])), None)
        if paper is None:
            raise missing(resource_id)
        documents = part_documents(connection, [resource_id])[resource_id]
        listed = select(resources.c.id).filter_by(parent_id=resource_id, kind="question").order_by("position")
        if not (ids := [key for key in connection.scalars(listed) if key in documents]):
            is_waiting = paper.status in ("queued", "working")
            advice = "It is still being tagged." if is_waiting else "If it is an exam paper, set its `split` to true."
            raise InvalidError(f"Resource {resource_id} has no questions. {paper.error or paper.notice or advice}")
        rows: list[QuestionRow] = []
        loaded = (load_resources(catalogue, connection, actor, some) for some in batched(ids, 2000, strict=False))
        for question in chain.from_iterable(loaded):
            *stem, own = (passage.text for passage in documents[question.id].passages)
            rows.append(
                QuestionRow(question.id, question.number or str(len(rows) + 1), own, "".join(stem), question.points)
            )
    return paper.title, QuestionTable.of(rows)
