"""What the start of a resource's text shows: whether it is a question, and whether it is a copy of another."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from sqlalchemy import Connection, func, select

from lessontag.catalogue.tables import resources, texts
from lessontag.language.folding import fold

LONGEST_QUESTION = 1500
_OPENING = 3000
_NUMBER = re.compile(r"^\s*(?:\d{1,3}(?:\.(?!\d)|[)、])|\(\d{1,2}\))")
# In folded text: a question mark, a blank, lettered options, or an instruction.
_ASKS = re.compile(
    r"\?|__|\(\s*\)|(?<![a-zа-я])[aа][.)、].{1,300}?(?<![a-zа-я])[bб][.)、]"
    r"|下列|多少|哪[一个些种项]|(?<![要需追请寻])求|请[你问写回说计判]|试[求说分证]|计算[:下出]|填[空写]|证明:"
    r"|(?:^|[.:)\n]\s*)(?:calculate|solve|find|explain|describe|work out|prove|simplify|evaluate|state|name|write)\b"
    r"|\b(?:найд|вычисл|реш|определ|укаж|запиш|докаж|объясн|выбер|назов|напиш|упрост|сравн)ите\b",
    re.DOTALL,
)


@dataclass(frozen=True)
class Opening:
    text: str
    length: int
    """Of the whole text."""
    kind: str = "document"
    points: frozenset[str] = frozenset()

    @cached_property
    def _folded(self) -> str:
        return fold(self.text[:_OPENING])

    @property
    def is_question(self) -> bool:
        return self.kind == "question" or (self.length <= LONGEST_QUESTION and bool(_ASKS.search(self._folded)))

    @cached_property
    def identity(self) -> tuple[str, int]:
        """The same for copies, whatever their spacing, letter case and number in a paper."""
        return "".join(_NUMBER.sub("", self._folded).split()), max(self.length, _OPENING)


def load_openings(connection: Connection, ids: Collection[int], length: int = _OPENING) -> dict[int, Opening]:
    text = texts.c.text
    query = select(resources.c.id, func.substr(text, 1, length), func.length(text), *resources.c["kind", "points"])
    return {
        key: Opening(start, size, kind, frozenset(points.split("\n") if points else ()))
        for key, start, size, kind, points in connection.execute(query.join(texts).where(resources.c.id.in_(ids)))
    }


def without_copies(ranked: Iterable[int], openings: dict[int, Opening], limit: int) -> dict[int, list[int]]:
    """The first of each set of copies, with the others."""
    groups: dict[tuple[str, int], list[int]] = {}
    for key in ranked:
        groups.setdefault(openings[key].identity, []).append(key)
    return {first: others for first, *others in islice(groups.values(), limit)}
