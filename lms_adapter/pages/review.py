"""The tagger's guesses, one at a time, and how often it has been right."""

import re
from typing import Any, get_args

from apiflask import APIBlueprint
from flask import render_template, request

from lessontag.catalogue.deciding import known_subjects
from lessontag.catalogue.labels import Facet
from lessontag.catalogue.review import MOST_COUNTED, count_guesses, excerpts_for, guesses
from lessontag.catalogue.verdicts import track_record
from lessontag.language.evidence import Marker
from lms_adapter.signin import actor
from lms_adapter.state import catalogue

blueprint = APIBlueprint("review", __name__, url_prefix="/review", enable_openapi=False)


@blueprint.get("")
def show() -> str:
    return render_template("review.html", **_cards(), **_tally())


@blueprint.get("/cards")
def cards() -> str:
    return render_template("review_cards.html", **_cards())


@blueprint.get("/record")
def record() -> str:
    return render_template("review_record.html", **_tally())


def _facet() -> Facet | None:
    return next((facet for facet in get_args(Facet) if facet == request.args.get("only")), None)


def _cards() -> dict[str, Any]:
    after = re.fullmatch(r"([0-9])-([0-9]{1,18})", request.args.get("after", ""))
    found = guesses(catalogue(), actor(), _facet(), (int(after[1]), int(after[2])) if after else None)
    with catalogue().database.reading() as connection:
        subjects = known_subjects(connection, catalogue().shelf(connection))
        texts = excerpts_for(connection, actor(), found.items)
    markers = [Marker({guess.facet: guess.label.evidence}) for guess in found.items]
    following = found.next and "-".join(map(str, found.next))
    asked = list(zip(found.items, texts, markers, strict=True))
    return {"asked": asked, "following": following, "subjects": subjects, "only": _facet()}


def _tally() -> dict[str, Any]:
    with catalogue().database.reading() as connection:
        waiting = count_guesses(connection, actor(), _facet())
        return {"record": track_record(connection, actor()), "waiting": waiting, "most": MOST_COUNTED}
