"""Finding, reading, correcting and deleting resources."""

import io

from apiflask import APIBlueprint, FileSchema
from flask import Response, send_file
from pydantic import BaseModel, Field

from lessontag.catalogue import resources
from lessontag.catalogue.deciding import undo
from lessontag.catalogue.history import HistoryEntry, history
from lessontag.catalogue.jobs import QUEUES
from lessontag.catalogue.questions import question_table
from lessontag.catalogue.search import search
from lessontag.reading.sheets import SHEETS, write_sheet
from lms_adapter.api.schemas import Change, Correction, QuestionsReply, ResourceReply, SearchQuery, SearchReply
from lms_adapter.limits import refuse_repeats
from lms_adapter.signin import actor
from lms_adapter.state import catalogue, wake

blueprint = APIBlueprint("resources", __name__, url_prefix="/api/v1/resources", tag="Resources")

_ONE = f"/<int(max={2**63 - 1}):resource_id>"


class HistoryReply(BaseModel):
    items: list[HistoryEntry]


class Undoing(BaseModel):
    change: int = Field(ge=1, lt=2**63, description="An `id` in the resource's history.")


@blueprint.get("")
@blueprint.input(SearchQuery, location="query", arg_name="query")
@blueprint.output(SearchReply)
def find(query: SearchQuery) -> SearchReply:
    """Search the catalogue"""
    refuse_repeats()
    return SearchReply(search(catalogue(), actor(), query.search()))


@blueprint.get(_ONE)
@blueprint.output(ResourceReply)
def read(resource_id: int) -> ResourceReply:
    """Read a resource's status and labels"""
    return _reply(resource_id)


@blueprint.get(f"{_ONE}/file")
@blueprint.output(FileSchema(), content_type="application/octet-stream", description="The original")
def download(resource_id: int) -> Response:
    """Download the original"""
    name, content = resources.original(catalogue(), actor(), resource_id)
    file = io.BytesIO(content.encode()) if isinstance(content, str) else content
    # Never the file's own type: uploaded HTML or SVG must not run in this origin.
    response = send_file(file, "application/octet-stream", as_attachment=True, download_name=name)
    response.cache_control.private = True
    return response


@blueprint.get(f"{_ONE}/questions")
@blueprint.output(QuestionsReply)
def questions(resource_id: int) -> QuestionsReply:
    """Read an exam paper's questions and their points"""
    return QuestionsReply(question_table(catalogue(), actor(), resource_id)[1])


@blueprint.get(f"{_ONE}/questions.csv")
@blueprint.output(FileSchema(), content_type=SHEETS[".csv"], description="The table")
def questions_csv(resource_id: int) -> Response:
    """Download an exam paper's table of questions by points, as CSV"""
    return _sheet(resource_id, ".csv")


@blueprint.get(f"{_ONE}/questions.xlsx")
@blueprint.output(FileSchema(), content_type=SHEETS[".xlsx"], description="The table")
def questions_xlsx(resource_id: int) -> Response:
    """Download an exam paper's table of questions by points, for Excel"""
    return _sheet(resource_id, ".xlsx")


def _sheet(resource_id: int, extension: str) -> Response:
    title, table = question_table(catalogue(), actor(), resource_id)
    file, name = io.BytesIO(write_sheet(table.cells(), extension)), f"{title[:80]} questions{extension}"
    return send_file(file, SHEETS[extension], as_attachment=True, download_name=name)


@blueprint.patch(_ONE)
@blueprint.input(Change, arg_name="change")
@blueprint.output(ResourceReply)
def update(resource_id: int, change: Change) -> ResourceReply:
    """Change a resource's details, or share it"""
    resources.change_details(catalogue(), actor(), resource_id, change.model_dump(exclude_unset=True))
    wake_all()
    return _reply(resource_id)


@blueprint.patch(f"{_ONE}/labels")
@blueprint.input(Correction, arg_name="correction")
@blueprint.output(ResourceReply)
def correct(resource_id: int, correction: Correction) -> ResourceReply:
    """Confirm or reject labels"""
    confirm, reject = correction.confirm.choice(), correction.reject.choice()
    if queue := resources.correct_labels(catalogue(), actor(), resource_id, confirm, reject):
        wake(queue)
    return _reply(resource_id)


@blueprint.get(f"{_ONE}/history")
@blueprint.output(HistoryReply)
def read_history(resource_id: int) -> HistoryReply:
    """Read who changed its labels and details, newest first"""
    return HistoryReply(items=history(catalogue(), actor(), resource_id))


@blueprint.post(f"{_ONE}/undo")
@blueprint.input(Undoing, arg_name="undoing")
@blueprint.output(ResourceReply)
def undo_change(resource_id: int, undoing: Undoing) -> ResourceReply:
    """Undo a change"""
    undo(catalogue(), actor(), resource_id, undoing.change)
    wake_all()
    return _reply(resource_id)


@blueprint.delete(_ONE)
@blueprint.output({}, status_code=204, description="Removed, with its text and its file")
def delete(resource_id: int) -> str:
    """Delete a resource"""
    resources.delete_resource(catalogue(), actor(), resource_id)
    return ""


def wake_all() -> None:
    for queue in QUEUES:
        wake(queue)


def _reply(resource_id: int) -> ResourceReply:
    return ResourceReply(resources.get_resource(catalogue(), actor(), resource_id))
