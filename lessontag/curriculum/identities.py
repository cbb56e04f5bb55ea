"""Ids for points whose file gives them none: the id that the same point had before, so that its labels stay."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import count

from lessontag.curriculum.drafts import PROVISIONAL
from lessontag.curriculum.tree import Curriculum, Point, bare_name
from lessontag.language.analysis import analyse
from lessontag.language.folding import fold

_NUMERAL = re.compile(r"\d+|[ivx]+|[一二三四五六七八九十上下]")
_MOST_COMPARED = 10_000  # pairs of names under one parent


def settle_ids(before: Curriculum, after: Curriculum) -> Curriculum:
    """A point is the same if it has the same place and name, the same name elsewhere, or is plainly a renaming."""
    matching = _Matching(before, after)
    matching.pair(lambda tree, point: (*map(fold, tree.path(point)), fold(point.name)))
    matching.pair(lambda tree, point: (*map(bare_name, tree.path(point)), bare_name(point.name)))
    matching.pair(lambda _, point: bare_name(point.name))
    matching.follow_children()
    matching.follow_parents()
    unused = (key for number in count(1) if (key := f"p{number}") not in before.by_id and key not in after.by_id)
    ids = {point.id: matching.same.get(point.id) or next(unused) for point in after.points}
    points = (
        replace(p, id=ids[p.id], parent_id=p.parent_id and ids[p.parent_id], requires=tuple(ids[r] for r in p.requires))
        for p in after.points
    )
    return replace(after, points=tuple(points))


class _Matching:
    def __init__(self, before: Curriculum, after: Curriculum) -> None:
        self._before, self._after = before, after
        self.same = {point.id: point.id for point in after.points if not point.id.startswith(PROVISIONAL)}
        self._taken = set(self.same)

    def pair(self, key: Callable[[Curriculum, Point], Hashable]) -> None:
        self._pair_among(self._before.points, self._after.points, key)

    def follow_children(self) -> None:
        """A heading is the one that most of its points were under."""
        for point in sorted(self._new(self._after.points), key=lambda point: -len(self._after.ancestors(point))):
            children = self._after.children.get(point.id, [])
            known = (self._before.by_id.get(self.same.get(child.id, "")) for child in children)
            for parent, votes in Counter(old.parent_id for old in known if old).most_common(1):
                is_most = 2 * votes > max(len(children), len(self._before.children[parent]))
                if parent and parent not in self._taken and is_most:
                    self._join(point.id, parent)

    def follow_parents(self) -> None:
        """Under the same parent: the same name, or one plain renaming."""
        parents: list[str | None] = [None]
        for parent in parents:
            if parent is not None and parent not in self.same:
                continue
            children = self._after.children.get(parent, [])
            earlier = self._before.children.get(parent and self.same[parent], [])
            self._pair_among(earlier, children, lambda _, point: bare_name(point.name))
            olds, news = [old for old in self._old(earlier) if not old.retired], self._new(children)
            if len(olds) * len(news) <= _MOST_COMPARED:
                pairs = [(new.id, old.id) for old in olds for new in news if _is_renaming(old, new)]
                sides = Counter(key for pair in pairs for key in pair)
                for new_id, old_id in pairs:
                    if sides[new_id] == sides[old_id] == 1:
                        self._join(new_id, old_id)
            parents += [child.id for child in children]

    def _pair_among(
        self, olds: Iterable[Point], news: Iterable[Point], key: Callable[[Curriculum, Point], Hashable]
    ) -> None:
        """Join the points that are alone with their key on both sides."""
        groups: defaultdict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for old in self._old(olds):
            groups[key(self._before, old)][0].append(old.id)
        for new in self._new(news):
            groups[key(self._after, new)][1].append(new.id)
        for old_ids, new_ids in groups.values():
            if len(old_ids) == len(new_ids) == 1:
                self._join(new_ids[0], old_ids[0])

    def _join(self, new: str, old: str) -> None:
        self.same[new] = old
        self._taken.add(old)

    def _old(self, points: Iterable[Point]) -> list[Point]:
        return [point for point in points if point.id not in self._taken]

    def _new(self, points: Iterable[Point]) -> list[Point]:
        return [point for point in points if point.id not in self.same]


def _is_renaming(old: Point, new: Point) -> bool:
    """Likeness is not enough: "Organic" and "Inorganic compounds", or "World War I" and "II", are different points."""
    one, other = bare_name(old.name), bare_name(new.name)
    if one in map(bare_name, new.aliases) or other in map(bare_name, old.aliases):
        return True
    shorter, longer = sorted((_terms(one), _terms(other)), key=len)
    if shorter and shorter == longer[: len(shorter)]:
        return not any(map(_NUMERAL.fullmatch, longer[len(shorter) :]))
    # One letter put right, inside a long word.
    wrong = [place for place, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]]
    return len(one) == len(other) and len(wrong) == 1 and _is_inside_a_long_word(one, wrong[0])


def _is_inside_a_long_word(name: str, place: int) -> bool:
    return any(word.start() < place < word.end() for word in re.finditer("[a-zа-я]{7,}", name))


@lru_cache(maxsize=1000)
def _terms(name: str) -> list[str]:
    return analyse(name).terms
