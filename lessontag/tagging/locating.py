"""Finding a long document's points passage by passage, and saying where each is."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from lessontag.curriculum.shelf import Shelf
from lessontag.language.analysis import Analysis, phrase_key
from lessontag.reading.document import Document, Passage, Place
from lessontag.tagging.context import Context
from lessontag.tagging.labels import SURE, Labels, PointLabel, Status
from lessontag.tagging.tagger import Tagger

# In bytes of UTF-8, which say about as much in one of our languages as in another.
_LONG, _LONG_IF_PLACED = 12_000, 3_000
# Tagging a passage costs as much as reading a PDF's page, or as 3,000 bytes of a whole text do.
_SMALLEST_PAGE, _SMALLEST, _USUAL, _LARGEST = 700, 2_500, 5_000, 9_000
_LEAST_MENTIONS = 3
_MOST_SUGGESTED = 3
_HEADING = re.compile(
    r"^(?=(?:第[\d一二三四五六七八九十百]+(?:[章节课讲]|单元)|§ ?\d|#{1,3} |"
    r"(?i:chapter|unit|lesson|section|topic|глава|параграф|тема|урок|раздел) [\dIVX]+\b)[^\n。]{0,70}(?<![.,;])$)",
    re.MULTILINE,
)
_BREAKS = (re.compile(r"\n"), re.compile(r"[。.!?！？]\s?"), re.compile(r"\s"))


class Rated(Protocol):
    @property
    def status(self) -> Status: ...
    @property
    def confidence(self) -> float: ...


def locate(tagger: Tagger, document: Document, context: Context, whole: Labels, shelf: Shelf) -> Labels:
    """The labels of the `whole`, with the points of its passages. A short document's are only given their places."""
    placed = [passage for passage in document.passages if passage.place]
    if not whole.subject or not whole.age:
        return whole
    size = sum(len(passage.text.encode()) for passage in document.passages)
    if size < (_LONG_IF_PLACED if len(placed) > 2 else _LONG):
        if not any(passage.place and passage.place.kind != "section" for passage in placed):
            return whole
        return replace(whole, points=tuple(replace(p, where=_holding(p, placed)) for p in whole.points))

    groups = list(_gathered(_passages(document), is_brief=size < _LONG))
    texts = ["\n".join(passage.text for passage in group) for group in groups]
    guide = guidance(context, whole)
    taught: list[tuple[PointLabel, ...]] = []
    strays = []
    for at, (analysis, labels) in enumerate(tagger.tag(((text, guide) for text in texts), shelf)):
        taught.append(_dwelt_on(analysis, labels))
        if guide.subject and not context.subject and not context.curriculum and is_elsewhere(labels, guide.subject):
            strays.append(at)
    # A science book has pages of physics among those of biology.
    free = replace(guide, subject=None)
    for at, (analysis, labels) in zip(strays, tagger.tag(((texts[at], free) for at in strays), shelf), strict=True):
        taught[at] += _dwelt_on(analysis, labels)

    # What the whole is sure of needs only a passage's second word for it.
    backed = {point.reference for point in whole.points if point.status == "applied"}
    found = (
        (place, replace(point, status="applied") if point.reference in backed else point)
        for group, points in zip(groups, taught, strict=True)
        for point in points
        for place in _holding(point, group) or _places(group)
    )
    merged = merged_points(found)
    sure = [point for point in merged if point.status == "applied"]
    if not sure:
        everywhere = [passage for group in groups for passage in group]
        sure = [replace(p, where=_holding(p, everywhere)) for p in whole.points if _is_throughout(p, texts)]
    rest = {p.reference: replace(p, status="suggested", confidence=min(p.confidence, 0.5)) for p in whole.points}
    rest |= {point.reference: point for point in merged}
    for point in sure:
        rest.pop(point.reference, None)
    suggested = sorted(rest.values(), key=lambda point: (not point.where, -point.confidence))
    return replace(whole, points=(*sure, *suggested[:_MOST_SUGGESTED]))


def guidance(context: Context, whole: Labels) -> Context:
    """What a part of a document takes from the whole. Not its title, whose points would be found in every part."""
    guessed = whole.subject.id if whole.subject and whole.subject.status in SURE else None
    return replace(
        context,
        title=None,
        filename=None,
        language=whole.language,
        subject=context.subject or guessed,
        ages=context.ages or (whole.age.ages if whole.age else None),
    )


def is_elsewhere(part: Labels, subject: str) -> bool:
    return part.subject is not None and part.subject.status in SURE and part.subject.id != subject


def merged_points(found: Iterable[tuple[Place, PointLabel]]) -> tuple[PointLabel, ...]:
    merged = merge(found, lambda point: point.reference)
    return tuple(replace(point, status=status, where=where) for point, status, where in merged)


def merge[T: Rated](
    found: Iterable[tuple[Place, T]], name: Callable[[T], str]
) -> list[tuple[T, Status, tuple[Place, ...]]]:
    """Each point once, best first: its best label, its status in the whole, and the places that give it that."""
    by_name: dict[str, list[tuple[Place, T]]] = {}
    for place, label in found:
        by_name.setdefault(name(label), []).append((place, label))
    merged: list[tuple[T, Status, tuple[Place, ...]]] = []
    for labels in by_name.values():
        sure = [(place, label) for place, label in labels if label.status in SURE]
        best = max((label for _, label in sure or labels), key=lambda label: label.confidence)
        merged.append((best, "applied" if sure else "suggested", tuple(dict(sure or labels))))
    return sorted(merged, key=lambda each: (each[1] != "applied", -each[0].confidence))


def _dwelt_on(analysis: Analysis, labels: Labels) -> tuple[PointLabel, ...]:
    """Without the points that the passage only mentions."""

    def mentions(point: PointLabel) -> int:
        # Longest first, so that 平均速度 is not also a mention of 速度.
        line, count = analysis.line, 0
        for key in sorted(filter(None, map(phrase_key, point.evidence)), key=len, reverse=True):
            count += line.count(key) * (1 + (key in line[: analysis.heading_end + 1]))
            line = line.replace(key, " | ")
        return count

    return tuple(point for point in labels.points if not point.evidence or mentions(point) >= _LEAST_MENTIONS)


def _is_throughout(point: PointLabel, texts: Sequence[str]) -> bool:
    """A topic can be spread so thinly that no one passage dwells on it."""
    words = [word.lower() for word in point.evidence]
    holding = sum(any(word in lowered for word in words) for lowered in map(str.lower, texts))
    return point.status == "applied" and holding >= max(_LEAST_MENTIONS, len(texts) / 4)


def _holding(point: PointLabel, passages: Sequence[Passage]) -> tuple[Place, ...]:
    """The places that have the point's evidence, leaving out those with far less of it than another."""
    if len(passages) == 1:
        return _places(passages)
    words = [word.lower() for word in point.evidence]
    counts = [sum(map(passage.text.lower().count, words)) for passage in passages]
    most = max(counts)
    return _places(passage for passage, count in zip(passages, counts, strict=True) if 3 * count > most)


def _places(passages: Iterable[Passage]) -> tuple[Place, ...]:
    return tuple(dict.fromkeys(passage.place for passage in passages if passage.place))


def _passages(document: Document) -> Iterator[Passage]:
    """Each with a place, and none too long: pages or slides, else headed sections, else numbered passages."""
    passages = document.passages
    if len(passages) < 3 and all(each.place is None or each.place.kind == "section" for each in passages):
        parts = [text for part in _HEADING.split(document.text) if (text := part.strip())]
        if len(parts) < 3:
            pieces = enumerate(_cut(document.text), 1)
            yield from (Passage(text, Place("passage", str(number))) for number, text in pieces)
            return
        passages = tuple(map(Passage, parts))
    for passage in passages:
        place = passage.place or Place.section(passage.text.partition("\n")[0].lstrip("# "))
        is_long = len(passage.text.encode()) > _LARGEST
        yield from (Passage(text, place) for text in (_cut(passage.text) if is_long else [passage.text]))


def _cut(text: str) -> Iterator[str]:
    """At the end of a paragraph, or failing that of a sentence or a word."""
    step, start = _USUAL * len(text) // len(text.encode()), 0
    while len(text) - start > 1.5 * step:
        breaks = (each.search(text, start + 2 * step // 3, start + 3 * step // 2) for each in _BREAKS)
        end = next((found.end() for found in breaks if found), start + step)
        yield text[start:end]
        start = end
    yield text[start:]


def _gathered(passages: Iterable[Passage], is_brief: bool) -> Iterator[list[Passage]]:
    """A slide of ten words says too little alone, and would cost as much to tag as a page."""
    group: list[Passage] = []
    size = 0
    for passage in passages:
        own = len(passage.text.encode())
        least = _SMALLEST_PAGE if is_brief or (passage.place and passage.place.kind == "page") else _SMALLEST
        if group and (size >= least or own >= least):
            yield group
            group, size = [], 0
        group.append(passage)
        size += own
    yield group
