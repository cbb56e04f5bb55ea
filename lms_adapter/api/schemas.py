"""What the API takes and gives. Validation and the OpenAPI document both come from these."""

import re
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    RootModel,
    WithJsonSchema,
    model_validator,
)

from lessontag.ages import OLDEST, AgeRange
from lessontag.catalogue.filters import Filters
from lessontag.catalogue.labels import Choice
from lessontag.catalogue.matching import FIELDS
from lessontag.catalogue.matching import Field as SearchedField
from lessontag.catalogue.parts import Kind
from lessontag.catalogue.resources import Resource, State
from lessontag.catalogue.search import Page, Search
from lessontag.reading.document import tidy
from lessontag.reading.package import LONGEST_DESCRIPTION
from lessontag.tagging.labels import AgeLabel
from lessontag.tagging.question_table import QuestionTable
from lms_adapter.problems import Problem


def _line(value: Any) -> Any:
    """An LMS sends its ids as numbers, and a form sends an empty field for none."""
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    return (tidy(value).replace("\n", " ") or None) if isinstance(value, str) else value


def _text(value: Any) -> Any:
    return tidy(value) if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return tuple(filter(None, map(str.strip, value.split(",")))) if isinstance(value, str) else value or ()


def _web_address(value: str | None) -> str | None:
    if value and not re.match("https?://", value, re.IGNORECASE):
        raise ValueError("must start with http:// or https://")
    return value


Line = Annotated[Annotated[str, Field(max_length=500)] | None, BeforeValidator(_line)]
Address = Annotated[Annotated[str, Field(max_length=2000)] | None, BeforeValidator(_line), AfterValidator(_web_address)]
Text = Annotated[str, BeforeValidator(_text)]
Paragraphs = Annotated[Annotated[str, Field(max_length=LONGEST_DESCRIPTION)] | None, BeforeValidator(_text)]
Years = Annotated[int, Field(ge=0, le=OLDEST)]
Id = Annotated[int, Field(ge=1, lt=2**63)]
Year = Annotated[Annotated[int, Field(ge=1000, le=2999)] | None, BeforeValidator(_line)]


_COMMAS = WithJsonSchema({"type": "string"})


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Details(BaseModel):
    title: Line = None
    description: Paragraphs = Field(
        None, description="Searched too. A file with no text is tagged by this and its title."
    )
    author: Line = None
    publication: Line = None
    url: Address = None
    year: Year = Field(None, description="When it was written or set. By default, the year of its upload.")
    course: Line = Field(None, description="Keeps the resource to that course's authors until it is shared.")
    curriculum: Line = Field(None, description="Limits knowledge points to this curriculum.")
    split: Annotated[bool | None, BeforeValidator(_line)] = Field(
        None, description="Whether to split it into questions. By default, only what is clearly an exam is."
    )


class UploadFields(Details):
    external_id: Line = Field(None, description="The same id from the same source updates that resource.")
    priority: Annotated[Literal["backfill"] | None, BeforeValidator(_line)] = None

    @model_validator(mode="before")
    @classmethod
    def _refuse_misspellings(cls, given: Any) -> Any:
        """Other keys are ignored, but ignoring `course_id` would show an exam to every author."""
        for name in list(given)[:100] if isinstance(given, dict) else ():
            if name not in cls.model_fields and (meant := _meant(tidy(name[:50]), tuple(cls.model_fields))):
                raise ValueError(f"'{tidy(name[:50])}' is not a field. Did you mean '{meant}'?")
        return given


@lru_cache(maxsize=1000)
def _meant(name: str, fields: tuple[str, ...]) -> str | None:
    if "course" in name.lower():
        return "course"
    return next(iter(get_close_matches(name.lower(), fields, 1, 0.75)), None)


class TextUpload(UploadFields):
    text: Text


class FileUpload(UploadFields):
    encoding: Line = Field(None, description="Of a text file, where it cannot be told from the content.")


class Change(Details, Strict):
    """Only the fields that are given change; null clears one."""

    shared: bool = False


class Ages(Strict):
    min: Years
    max: Years | None = None

    @model_validator(mode="before")
    @classmethod
    def _take_a_label_as_it_was_shown(cls, given: Any) -> Any:
        rest = AgeLabel.__dataclass_fields__.keys() - cls.model_fields.keys()
        return {name: value for name, value in given.items() if name not in rest} if isinstance(given, dict) else given

    def range(self) -> AgeRange:
        return AgeRange(self.min, self.max)


class Decided(Strict):
    subject: Line = None
    age: Ages | None = None
    points: list[Text] = Field([], max_length=200, description="Each is CURRICULUM:ID.")

    def choice(self) -> Choice:
        return Choice(self.subject, self.age.range() if self.age else None, tuple(self.points))


class Correction(Strict):
    confirm: Decided = Decided()
    reject: Decided = Decided()


class CourseDetails(Strict):
    title: Line = Field(None, description="Its full name. A class stated in it is a cue to the age.")
    age: Ages | None = Field(None, description="Its pupils' ages, as a prior.")
    curriculum: Line = Field(None, description="For its resources that do not name one of their own.")


class SearchQuery(Strict):
    q: Text = Field("", max_length=500, description="Words that must all occur. There are no operators.")
    age: Line = Field(None, description="A number (9), a range (7-11), a stage (primary) or `children`.")
    age_status: Annotated[Literal["suggested"] | None, BeforeValidator(_line)] = Field(
        None, description="Lists the resources that the age filter leaves out."
    )
    subject: Line = None
    point: Line = Field(None, description="CURRICULUM:ID. A chapter includes its points.")
    language: Line = None
    author: Line = None
    publication: Line = None
    course: Line = None
    external_id: Line = None
    status: Annotated[State | None, BeforeValidator(_line)] = None
    kind: Annotated[Kind | None, BeforeValidator(_line)] = None
    parent: Annotated[Id | None, BeforeValidator(_line)] = Field(
        None, description="Lists the parts of this resource, in their order."
    )
    year: Year = None
    grade: Line = Field(None, description="Such as Year 8, 八年级 or 8 класс. The grades beside it are left out.")
    grade_in_q: bool = Field(False, description="Takes a grade out of `q`, and filters by it in place of `age`.")
    exact: bool = Field(False, description="`q` is one phrase, as it is written.")
    match_case: bool = Field(False, description="Capitals and word forms must be those of `q`.")
    fields: Annotated[tuple[SearchedField, ...], BeforeValidator(_listed), _COMMAS] = Field(
        "", validate_default=True, description=f"Where to look for `q`, between commas: {', '.join(FIELDS)}."
    )
    collapse: bool = Field(False, description="One result stands for all the matches with the same text.")
    copies_of: Annotated[Id | None, BeforeValidator(_line)] = Field(
        None, description="Lists the resources with the same text as this one."
    )
    ids: Annotated[tuple[Id, ...], BeforeValidator(_listed), _COMMAS] = Field(
        "", validate_default=True, description="Only these resources, between commas.", max_length=200
    )
    uploads_first: bool = Field(False, description="With no `q`, the parts of papers and packages come last.")
    explain: bool = Field(False, description="Fills `why_empty` when nothing matches.")
    limit: int = Field(20, ge=1, le=200)
    cursor: Line = Field(None, description="The `next` of the page before, with the same query and filters.")

    def search(self) -> Search:
        filters = Filters(**{name: getattr(self, name) or None for name in Filters.__dataclass_fields__})
        options = {name: value for name, value in self if name in Search.__dataclass_fields__}
        wanted = Search(self.q, filters, self.age_status == "suggested", **options)
        return wanted.with_typed_grade() if self.grade_in_q else wanted


class Accepted(BaseModel):
    id: int
    status: Literal["queued"] = "queued"


class LineResult(BaseModel):
    line: int
    status: Literal["queued", "refused"]
    id: int | None = None
    error: Problem | None = None


class BatchResults(BaseModel):
    results: list[LineResult]


class ResourceReply(RootModel[Resource]):
    pass


class QuestionsReply(RootModel[QuestionTable]):
    pass


class SearchReply(RootModel[Page]):
    pass
