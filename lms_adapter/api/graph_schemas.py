"""What the graph's routes take and give."""

from typing import Annotated

from pydantic import BaseModel, Field, RootModel

from lessontag.catalogue.graph.coverage import Coverage
from lessontag.catalogue.graph.identifying import MOST_CHARACTERS, Identified
from lessontag.catalogue.graph.network import MOST_PAIRS, Graph, Neighbourhood
from lessontag.catalogue.graph.scope import Scope
from lessontag.catalogue.graph.similar import Match
from lessontag.catalogue.graph.suggestions import Suggestion
from lms_adapter.api.schemas import Line, Strict, Text

PointName = Annotated[Text, Field(min_length=1, max_length=500, description="An id, a name, an alias or a path.")]


class InCourse(Strict):
    course: Line = Field(None, description="Counts only this course's resources.")
    source: Line = Field(None, description="The course's source, where several have a course of that name.")

    def scope(self, curriculum: str) -> Scope:
        return Scope(curriculum, getattr(self, "chapter", None), self.course, self.source)


class InChapter(InCourse):
    chapter: Line = Field(None, description="Shows only this chapter or section: its id, name or alias.")


class ExportQuery(InChapter):
    least: int = Field(1, ge=1, le=10**9, description="Leaves out pairs that fewer resources share.")


class GraphQuery(ExportQuery):
    pairs: int = Field(MOST_PAIRS, ge=0, le=100_000, description="The most `together` edges, commonest first.")


class RelationsQuery(InCourse):
    point: PointName


class CoverageQuery(InChapter):
    resource: int | None = Field(None, ge=1, lt=2**63, description="An exam or another resource, in place of a course.")
    age: Line = Field(None, description="Only points taught at this age (9, 7-11) or `all`. By default, the course's.")


class Limited(Strict):
    limit: int = Field(10, ge=1, le=50)


class PracticeQuery(InCourse, Limited):
    point: PointName
    age: Line = Field(None, description="As in a search.")


class Pasted(Limited):
    text: str = Field(description=f"At most {MOST_CHARACTERS:,} characters.")
    curriculum: Line = Field(None, description="Limits knowledge points to this curriculum.")
    split: bool | None = Field(None, description="Whether it is an exam paper. By default, its text decides.")


class GraphReply(RootModel[Graph]):
    pass


class RelationsReply(RootModel[Neighbourhood]):
    pass


class CoverageReply(RootModel[Coverage]):
    pass


class IdentifyReply(RootModel[Identified]):
    pass


class PracticeReply(BaseModel):
    items: list[Suggestion]


class SimilarReply(BaseModel):
    items: list[Match]
