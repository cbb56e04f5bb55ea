"""Downloading the catalogue, or a search of it."""

from apiflask import APIBlueprint, FileSchema
from flask import Response
from pydantic import Field

from lessontag.catalogue.export import FORMATS, export
from lessontag.catalogue.search import Search
from lms_adapter.api.schemas import Line, SearchQuery
from lms_adapter.limits import refuse_repeats
from lms_adapter.signin import actor
from lms_adapter.state import catalogue

blueprint = APIBlueprint("export", __name__, url_prefix="/api/v1/resources", tag="Resources")

_UNUSED = "Has no effect, so that a search's query can be sent as it is."


class ExportedSearch(SearchQuery):
    texts: bool = Field(False, description="Adds each resource's text.")
    explain: bool = Field(False, description=_UNUSED)
    limit: int = Field(20, description=_UNUSED)
    cursor: Line = Field(None, description=_UNUSED)


def attachment(wanted: Search, extension: str, with_texts: bool = False) -> Response:
    found = export(catalogue(), actor(), wanted, extension, with_texts)
    headers = {"Content-Disposition": f"attachment; filename=catalogue{extension}"}
    return Response(found.chunks, mimetype=FORMATS[extension.lower()], headers=headers)


def _add_route(extension: str) -> None:
    @blueprint.get(f"/export{extension}", endpoint=extension[1:])
    @blueprint.doc(summary=f"Export the catalogue or a search as {extension}", operation_id=f"export_{extension[1:]}")
    @blueprint.input(ExportedSearch, location="query", arg_name="query")
    @blueprint.output(FileSchema(), content_type=FORMATS[extension], description="Every resource that matches")
    def download(query: ExportedSearch) -> Response:
        refuse_repeats()
        return attachment(query.search(), extension, query.texts)


for _extension in FORMATS:
    _add_route(_extension)
