"""Taking resources in, one at a time or in a batch."""

import io
import json
from collections.abc import Iterator
from typing import Any

from apiflask import APIBlueprint
from flask import request, url_for
from pydantic import ValidationError
from werkzeug.exceptions import BadRequest, UnsupportedMediaType

from lessontag.catalogue.files import IncomingFile
from lessontag.catalogue.intake import Upload, submit_many
from lessontag.catalogue.jobs import Priority
from lessontag.errors import InvalidError, TooLargeError
from lessontag.reading.document import tidy
from lms_adapter.api.schemas import Accepted, BatchResults, FileUpload, LineResult, TextUpload, UploadFields
from lms_adapter.problems import as_problem
from lms_adapter.signin import actor
from lms_adapter.state import catalogue, gatherer, wake

blueprint = APIBlueprint("uploads", __name__, url_prefix="/api/v1/resources", tag="Resources")

MOST_LINES = 10_000
_LINES_A_TRANSACTION = 250


@blueprint.before_request
def _refuse_a_query() -> None:
    """Ignoring `?course=` would show an exam to every author."""
    if request.args:
        raise InvalidError(f"Send '{next(iter(request.args))}' in the body, not in the address.")


@blueprint.post("")
@blueprint.output(Accepted, status_code=202, description="Stored, and queued for tagging")
def create() -> tuple[Accepted, dict[str, str]]:
    """Upload a file or a text"""
    if not request.is_json and request.files:
        if len(files := request.files.getlist("file")) != 1:
            raise InvalidError("Send one file, in the field `file`.")
        fields = FileUpload.model_validate(request.form.to_dict())
        name = tidy((files[0].filename or "").replace("\\", "/").rpartition("/")[2]).replace("\n", " ")[-255:]
        with catalogue().files.receiving(files[0].stream, name or "upload") as file:
            return _accept(_upload(fields, file, Priority.UPLOAD))
    if not request.is_json and "text" not in request.form:
        raise UnsupportedMediaType("Send multipart/form-data with a `file`, or application/json with a `text`.")
    text = TextUpload.model_validate(_parse(request.get_data()) if request.is_json else request.form.to_dict())
    return _accept(_upload(text, text.text, Priority.UPLOAD))


@blueprint.post("/batch")
@blueprint.output(BatchResults, status_code=202, description="A result for each line that is not blank")
def create_many() -> BatchResults:
    """Upload many texts as JSON Lines"""
    results: list[LineResult] = []
    uploads: list[tuple[int, Upload]] = []
    for number, line in _lines():
        try:
            text = TextUpload.model_validate(_parse(line))
            uploads.append((number, _upload(text, text.text, Priority.BATCH)))
        except (BadRequest, ValidationError) as error:
            results.append(LineResult(line=number, status="refused", error=as_problem(error)))
    for start in range(0, len(uploads), _LINES_A_TRANSACTION):
        numbers, chunk = zip(*uploads[start : start + _LINES_A_TRANSACTION], strict=True)
        for number, outcome in zip(numbers, submit_many(catalogue(), actor(), chunk), strict=True):
            if isinstance(outcome, int):
                results.append(LineResult(line=number, status="queued", id=outcome))
            else:
                results.append(LineResult(line=number, status="refused", error=as_problem(outcome)))
        for queue in {upload.queue for upload in chunk}:
            wake(queue)
    return BatchResults(results=sorted(results, key=lambda result: result.line))


def _lines() -> Iterator[tuple[int, bytes]]:
    data = request.get_data()
    if data.count(b"\n") > 2 * MOST_LINES or sum(not line.isspace() for line in io.BytesIO(data)) > MOST_LINES:
        raise TooLargeError(f"A batch can have {MOST_LINES:,} lines. Nothing was stored; send it in parts.")
    if not data.strip():
        raise InvalidError("The batch is empty: send one JSON object a line.")
    return ((number, line) for number, line in enumerate(io.BytesIO(data), 1) if not line.isspace())


def _parse(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise BadRequest(f"This is not JSON in UTF-8: {error}") from None


def _upload(fields: UploadFields, content: str | IncomingFile, usual: Priority) -> Upload:
    details = fields.model_dump(exclude={"text", "priority"})
    return Upload(content, priority=Priority.BACKFILL if fields.priority else usual, **details)


def _accept(upload: Upload) -> tuple[Accepted, dict[str, str]]:
    resource_id = gatherer().submit(actor(), upload)
    wake(upload.queue)
    return Accepted(id=resource_id), {"Location": url_for("resources.read", resource_id=resource_id)}
