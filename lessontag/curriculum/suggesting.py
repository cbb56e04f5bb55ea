"""Points for a few typed letters."""

from functools import lru_cache
from heapq import nsmallest

from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.language.folding import fold

_OFFERED = 12


def suggest_points(shelf: Shelf, typed: str, curriculum: str = "", subject: str = "") -> list[tuple[Curriculum, Point]]:
    """Those with a name or an alias that holds every word: a school's own first, then those of the `subject`."""
    words = fold(typed).split()
    names = [curriculum] if curriculum else [name for name in shelf.names() if name not in shelf.switched_off]
    found: dict[tuple[str, str], tuple[tuple[object, ...], Curriculum, Point]] = {}
    for each in map(shelf.get, names if words else ()):
        for key, point in _names(each):
            if words[0] in key and all(word in key for word in words):
                rank = (
                    each.built_in,
                    point.subject != subject,
                    point.subject == "other",
                    not key.startswith(words[0]),
                    len(key),
                )
                found.setdefault((each.name, point.id), (rank, each, point))
    return [(each, point) for _, each, point in nsmallest(_OFFERED, found.values(), key=lambda entry: entry[0])]


@lru_cache(maxsize=100)
def _names(curriculum: Curriculum) -> list[tuple[str, Point]]:
    return [(fold(name), point) for point in curriculum.walk() for name in (point.name, *point.aliases)]
