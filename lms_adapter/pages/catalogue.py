"""The first page: drop a file, watch it get its labels, filter by age."""

from apiflask import APIBlueprint
from flask import render_template, request, url_for

from lessontag.catalogue.search import search
from lessontag.errors import InvalidError
from lessontag.reading.document import in_words
from lms_adapter.api.schemas import SearchQuery
from lms_adapter.signin import actor
from lms_adapter.state import catalogue

blueprint = APIBlueprint("catalogue", __name__, enable_openapi=False)
blueprint.add_app_template_filter(in_words)


@blueprint.get("/")
def show() -> tuple[str, int]:
    query = SearchQuery.model_validate(
        {name: request.args[name] for name in SearchQuery.model_fields if name in request.args}
    )
    page, mistake = None, None
    try:
        page = search(catalogue(), actor(), query.search())
    except InvalidError as error:
        mistake = str(error)
    html = render_template(
        "catalogue.html",
        page=page,
        mistake=mistake,
        query=query,
        limit_mb=catalogue().settings.max_upload_mb,
    )
    return html, 422 if mistake else 200


@blueprint.app_template_global()
def address_with(**changes: str | None) -> str:
    """This search's address with some filters changed, from its first page."""
    kept = {name: value for name, value in request.args.items() if name in SearchQuery.model_fields}
    values = {name: value for name, value in (kept | {"cursor": None} | changes).items() if value}
    return url_for("catalogue.show", **values)  # type: ignore[arg-type]
