"""Training, model versions and retagging. These are for admins."""

import tempfile
from pathlib import Path

from apiflask import APIBlueprint
from flask import request
from pydantic import BaseModel, Field, RootModel

from lessontag.catalogue import versions
from lessontag.catalogue.confirmed import Taken, take_examples
from lessontag.catalogue.jobs import QUEUES
from lessontag.catalogue.retagging import Retagging, retagging, start_retagging
from lessontag.errors import InvalidError
from lessontag.tagging.labelled.points import Resolved, Unmatched, resolve_points
from lessontag.tagging.labelled.reading import read_labelled
from lessontag.tagging.methods import METHODS
from lms_adapter.api.schemas import Line, Strict
from lms_adapter.signin import actor, require_admin
from lms_adapter.state import catalogue, wake

blueprint = APIBlueprint("models", __name__, url_prefix="/api/v1", tag="Models")
blueprint.before_request(require_admin)


class TrainingFields(Strict):
    curriculum: Line = Field(None, description="The curriculum that the file's points are in.")
    method: Line = Field(None, description=f"One of {', '.join(METHODS)}.")
    catalogue: bool = Field(False, description="Also add the file's rows as confirmed resources.")
    course: Line = Field(None, description="Keep those resources to this course's authors.")
    encoding: Line = None


class TrainingStarted(BaseModel):
    id: int
    examples: int = Field(description="How many of the file's records were taken.")
    replaced: int = Field(description="Of those, how many had the id of a stored example.")
    new_subjects: dict[str, int] = Field(
        description="Subjects that the school did not have. A misspelt one shows here."
    )
    unmatched: dict[str, Unmatched] = Field(description="Names of points that match nothing, and are left out.")


class VersionList(BaseModel):
    live: int = Field(description="0 is the shipped models.")
    items: list[versions.ModelVersion]


class LiveVersion(Strict):
    id: int = Field(ge=0, description="0 is the shipped models.")


class RetaggingReply(RootModel[Retagging]):
    pass


@blueprint.get("/models")
@blueprint.output(VersionList)
def find() -> VersionList:
    """List the model versions, newest first"""
    with catalogue().database.reading() as connection:
        return VersionList(live=versions.live_number(connection), items=versions.list_versions(connection))


@blueprint.post("/models")
@blueprint.output(TrainingStarted, status_code=202, description="A worker will train, and make the result live")
def train() -> TrainingStarted:
    """Train on all the examples and corrections, after adding those of a labelled `file` if there is one"""
    fields = TrainingFields.model_validate(request.get_json() if request.is_json else request.form.to_dict())
    if fields.method and fields.method not in METHODS:
        raise InvalidError(f"There is no method called '{fields.method}'. Choose from {', '.join(METHODS)}.")
    if fields.course and not fields.catalogue:
        raise InvalidError("`course` is for the resources that `catalogue` adds.")
    found = _labelled(fields)
    taken = (
        take_examples(catalogue(), found.records, actor() if fields.catalogue else None, fields.course)
        if request.files
        else Taken(0)
    )
    number = queue_training(fields.method, fields.curriculum)
    return TrainingStarted(id=number, unmatched=found.unmatched, **vars(taken))


@blueprint.put("/models/live")
@blueprint.input(LiveVersion, arg_name="chosen")
@blueprint.output(LiveVersion)
def use(chosen: LiveVersion) -> LiveVersion:
    """Make a version live, or roll back to it"""
    with catalogue().database.writing() as connection:
        catalogue().choose_models(connection, chosen.id)
    return chosen


@blueprint.post("/retagging")
@blueprint.output(RetaggingReply, status_code=202)
def retag() -> RetaggingReply:
    """Tag the whole catalogue again with the live models"""
    return RetaggingReply(queue_retagging())


@blueprint.get("/retagging")
@blueprint.output(RetaggingReply)
def progress() -> RetaggingReply:
    """See how far the last retagging has got"""
    with catalogue().database.reading() as connection:
        return RetaggingReply(retagging(connection))


def queue_training(method: str | None, curriculum: str | None) -> int:
    with catalogue().database.writing() as connection:
        number = versions.request_training(connection, "request", method, curriculum)
    for queue in QUEUES:
        wake(queue)
    return number


def queue_retagging() -> Retagging:
    with catalogue().database.writing() as connection:
        started = start_retagging(connection)
    for queue in QUEUES:
        wake(queue)
    return started


def _labelled(fields: TrainingFields) -> Resolved:
    with catalogue().database.reading() as connection:
        shelf = catalogue().shelf(connection)
    if fields.curriculum:
        shelf.get(fields.curriculum)
    if not request.files:
        return Resolved([], {})
    if len(files := request.files.getlist("file")) != 1:
        raise InvalidError("Send one labelled file, in the field `file`.")
    name = files[0].filename or ""
    with tempfile.TemporaryDirectory() as folder:
        # Only the ending of its name is used, which is all that tells its format.
        files[0].save(
            path := Path(folder, "file" + next(filter(name.lower().endswith, (".jsonl", ".jsonl.gz", ".xml")), ""))
        )
        try:
            records = read_labelled(path, Path.read_text, fields.encoding)
        except InvalidError as error:
            raise InvalidError(str(error).removeprefix(f"{path}: ")) from None
    return resolve_points(records, shelf, fields.curriculum)
