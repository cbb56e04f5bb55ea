"""A name that could be any label: a folder's, a file's, a sheet's, or a cell under a heading such as Label."""

import re
from dataclasses import dataclass
from functools import lru_cache

from lessontag.ages import AgeRange, Audience
from lessontag.curriculum.grades import audience_of, read_years
from lessontag.curriculum.subjects import built_in_subject
from lessontag.language.cues import find_cue

_EDGES = " _-–—,，.()（）"
_YEARS = re.compile(r"(?i)\d\d?(?:[-–—~]\d\d?)?[ _]?(?:岁|лет|года|years(?: old)?)|age[ _]\d\d?|18\+")
_TERM = re.compile("^(?:[上下](?:册|学期)?|全一册)")


@dataclass(frozen=True)
class Named:
    subject: str | None = None
    ages: AgeRange | None = None
    audience: Audience | None = None
    rest: str = ""
    """What is none of those, and so may be a point."""


@lru_cache(maxsize=4096)
def read_name(name: str) -> Named:
    if subject := built_in_subject(name):
        return Named(subject)
    if audience := audience_of(name):
        return Named(audience=audience)
    if _YEARS.fullmatch(name):
        return Named(ages=read_years(name.replace("_", " ")))
    if cue := find_cue(name):
        before, _, after = name.partition(cue.words)
        rest = f"{before}{_TERM.sub('', after)}".strip(_EDGES)
        if subject := built_in_subject(rest):
            return Named(subject, cue.ages)
        # 小学科学中的物理 is one name, and "8 класс Закон Ома" is two.
        if not rest or (before[-1:] in _EDGES and after[:1] in _EDGES):
            return Named(ages=cue.ages, rest=rest)
    return Named(rest=name)
