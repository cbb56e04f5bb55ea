"""The columns of a labelled table, however their headings are spelled."""

from functools import lru_cache

from lessontag.language.folding import fold
from lessontag.reading.columns import bare_heading, column_kind

LABELS = frozenset("subject age_min age_max age grade stage audience level point label".split())


@lru_cache(maxsize=4096)
def plain(heading: str) -> str:
    return bare_heading(fold(heading[:100]))


@lru_cache(maxsize=4096)
def kind_of(heading: str) -> str | None:
    return column_kind(plain(heading))
