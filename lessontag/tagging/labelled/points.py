"""From the names that a labelled file gives its points to CURRICULUM:ID references."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache
from typing import Literal

from lessontag.curriculum.lookup import SEPARATOR, Lookup, key_of
from lessontag.curriculum.national import built_in_for
from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.subjects import SUBJECTS
from lessontag.curriculum.tree import Point
from lessontag.tagging.labelled.rows import language_of
from lessontag.tagging.records import Record

_SHOWN = 3
# Comparing a name with every point is slow, and nobody reads further down the list.
_ADVISED = 30

Reason = Literal["unknown", "ambiguous", "retired"]
Match = tuple[Lookup, Point]
Scope = tuple[tuple[str, ...], ...]
"""Groups of curricula. A later group is tried only for a name that no earlier one has."""


@dataclass(frozen=True)
class Unmatched:
    count: int
    reason: Reason
    candidates: tuple[str, ...] = ()
    """The nearest names to an unknown one, or the paths of an ambiguous one."""
    references: tuple[str, ...] = field(default=(), compare=False)
    """Each candidate's CURRICULUM:ID."""

    def __str__(self) -> str:
        lead = "could be" if self.reason == "ambiguous" else "nearest"
        advice = f"; {lead}: {' | '.join(self.candidates)}" if self.candidates else ""
        return f"{self.reason}, in {self.count:,} record{'s' * (self.count != 1)}{advice}"


@dataclass(frozen=True)
class Resolved:
    records: list[Record]
    unmatched: dict[str, Unmatched]
    """By the name as it was written, the most frequent first."""


def resolve_points(
    records: Iterable[Record], shelf: Shelf, curriculum: str | None, meant: Mapping[str, str] | None = None
) -> Resolved:
    """`meant` gives, for a name that matches no point, the reference of the candidate that a person chose."""
    resolver = _Resolver(shelf, curriculum)
    resolved: list[Record] = []
    missed: dict[str, tuple[Scope, list[Match]]] = {}
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for record in records:
        if record.points:
            scope, names = resolver.names_in(record)
            references = dict.fromkeys(_reference(found[0]) for found in names.values() if len(found) == 1)
            record = replace(record, points=tuple(references) or None)
            for name, found in names.items():
                if len(found) != 1:
                    holders[name].append(len(resolved))
                    missed[name] = scope, found
        resolved.append(record)
    ranked = enumerate(Counter({name: len(places) for name, places in holders.items()}).most_common())
    unmatched = {name: resolver.explain(name, n, *missed[name], at < _ADVISED) for at, (name, n) in ranked}
    for name, reference in (meant or {}).items():
        for at in holders[name] if name in unmatched and reference in unmatched[name].references else ():
            resolved[at] = replace(resolved[at], points=tuple(dict.fromkeys((*(resolved[at].points or ()), reference))))
    return Resolved(resolved, unmatched)


def _reference(match: Match) -> str:
    return f"{match[0].curriculum.name}:{match[1].id}"


class _Resolver:
    def __init__(self, shelf: Shelf, curriculum: str | None) -> None:
        self._shelf, self._chosen = shelf, curriculum
        self._lookup = cache(lambda name: Lookup(shelf.get(name)))
        self._cell, self._find, self._built_in = cache(self._read_cell), cache(self._find_name), cache(self._national)
        self._retired = cache(self._retired_keys)
        self._referable = {key_of(name): name for name in ([curriculum] if curriculum else shelf.names())}
        self._first = (curriculum,) if curriculum else tuple(sorted(shelf.own.keys() - shelf.switched_off))
        if curriculum:
            shelf.get(curriculum)

    def names_in(self, record: Record) -> tuple[Scope, dict[str, list[Match]]]:
        """Each name in the record's cells, with the points that it could mean."""
        scope: Scope = (self._first,)
        names = self._read(record, scope)
        if not self._chosen and not all(names.values()):
            scope += (self._built_in(record.language or language_of(record.text), record.subject),)
            names = self._read(record, scope)
        sure = [found[0] for found in names.values() if len(found) == 1]
        return scope, {name: _narrowed(found, sure, record) for name, found in names.items()}

    def explain(self, name: str, count: int, scope: Scope, found: list[Match], advise: bool) -> Unmatched:
        if found:
            paths = (f"{match[0].path(match[1])} ({_reference(match)})" for match in found[: 3 * _SHOWN])
            return Unmatched(count, "ambiguous", tuple(paths), tuple(map(_reference, found[: 3 * _SHOWN])))
        key, curricula = key_of(name), [each for group in scope for each in group]
        if any(key in self._retired(each) for each in curricula):
            return Unmatched(count, "retired")
        if not advise:
            return Unmatched(count, "unknown")
        # Of namesakes, that of the first curriculum is offered.
        lookups = map(self._lookup, reversed(curricula))
        names = {key_of(point.name): (lookup, point) for lookup in lookups for point in lookup.points}
        key = key.rpartition(">")[2]
        nearest = get_close_matches(key, names, _SHOWN) or sorted((each for each in names if key in each), key=len)
        near = [names[each] for each in nearest[:_SHOWN]]
        return Unmatched(count, "unknown", tuple(point.name for _, point in near), tuple(map(_reference, near)))

    def _retired_keys(self, name: str) -> set[str]:
        retired = (point for point in self._shelf.get(name).points if point.retired)
        return {key_of(each) for point in retired for each in (point.id, f"{name}:{point.id}", point.name)}

    def _national(self, language: str | None, subject: str | None) -> tuple[str, ...]:
        subjects = SUBJECTS if subject is None else [subject if subject in SUBJECTS else "other"]
        names = (name for each in subjects for name in built_in_for(language or "", each))
        return tuple(name for name in names if name not in self._shelf.switched_off and name not in self._shelf.own)

    def _read(self, record: Record, scope: Scope) -> dict[str, list[Match]]:
        return {name: found for cell in record.points or () for name, found in self._cell(cell, scope)}

    def _read_cell(self, cell: str, scope: Scope) -> list[tuple[str, list[Match]]]:
        """In "Motion > Speed; Graphs", the heading tells which Graphs is meant."""
        names = list(self._longest_names(SEPARATOR.split(cell), scope))
        heading = names[0][0].rpartition(">")[0] if names else ""
        return [
            (name, self._find(f"{heading}>{name}", scope) or found if heading and len(found) > 1 else found)
            for name, found in names
        ]

    def _longest_names(self, parts: Sequence[str], scope: Scope) -> Iterator[tuple[str, list[Match]]]:
        """`parts` are pieces and separators in turn. A name may hold a separator, so the longest name wins."""
        lookups = [self._lookup(name) for group in scope for name in group]
        most = max((lookup.most_pieces for lookup in lookups), default=1)
        keys, start = [key_of(piece) for piece in parts], 0
        while start < len(parts):
            end = start
            while end + 2 < min(len(parts), start + 2 * most):
                joint = keys[end][-1:], keys[end + 2][:1]
                if parts[end + 1] == "\n" or not any(joint in lookup.joints for lookup in lookups):
                    break
                end += 2
            while not (found := self._find(name := "".join(parts[start : end + 1]).strip(), scope)) and end > start:
                end -= 2
            if key_of(name):
                yield name, found
            start = end + 2

    def _find_name(self, name: str, scope: Scope) -> list[Match]:
        prefix, colon, rest = name.partition(":")
        if colon and (curriculum := self._referable.get(key_of(prefix))):
            lookup = self._lookup(curriculum)
            if points := lookup.find(rest.strip()):
                return [(lookup, point) for point in points]
        for group in scope:
            if found := [(lookup, point) for lookup in map(self._lookup, group) for point in lookup.find(name)]:
                return found
        return []


def _narrowed(found: list[Match], sure: Sequence[Match], record: Record) -> list[Match]:
    """The rest of the record may settle an ambiguous name: its subject, or a chapter that it also names."""
    if len(found) > 1:
        found = [match for match in found if record.subject and match[1].subject == record.subject] or found
        under = (m for m in found if m[0].is_under(m[1], {point.id for lookup, point in sure if lookup is m[0]}))
        found = list(under) or found
    return found
