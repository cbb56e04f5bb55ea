"""A stored exam paper's table of questions by points."""

from lessontag.catalogue.access import Actor
from lessontag.catalogue.parts import part_documents
from lessontag.catalogue.resources import load_resources, missing
from lessontag.catalogue.store import Catalogue
from lessontag.errors import InvalidError
from lessontag.tagging.question_table import QuestionRow, QuestionTable


def question_table(catalogue: Catalogue, actor: Actor, resource_id: int) -> tuple[str, QuestionTable]:
    """The paper's title, and its table as people's corrections leave it."""
    with catalogue.database.reading() as connection:
        paper = next(iter(load_resources(catalogue, connection, actor, [resource_id])), None)
        if paper is None:
            raise missing(resource_id)
        if paper.kind != "exam":
            is_waiting = paper.status in ("queued", "working")
            advice = "It is still being tagged." if is_waiting else "If it is an exam paper, set its `split` to true."
            raise InvalidError(f"Resource {resource_id} has no questions. {paper.error or paper.notice or advice}")
        documents = part_documents(connection, [resource_id])[resource_id]
        rows = []
        for question in load_resources(catalogue, connection, actor, list(documents)):
            *stem, own = (passage.text for passage in documents[question.id].passages)
            rows.append(QuestionRow(question.id, question.number or "", own, "".join(stem), question.points))
    return paper.title, QuestionTable.of(rows)
