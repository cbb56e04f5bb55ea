"""An exam paper as a table of its questions by their points."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lessontag.reading.document import Place
from lessontag.tagging.documents import handed_up
from lessontag.tagging.labels import SURE, PointLabel
from lessontag.tagging.locating import merged_points

_LONGEST_TEXT = 500


@dataclass(frozen=True)
class QuestionRow:
    id: int | None
    """Of its resource, where it has one."""
    number: str
    text: str
    stem: str
    points: tuple[PointLabel, ...]


@dataclass(frozen=True)
class QuestionTable:
    questions: Sequence[QuestionRow]
    points: Sequence[PointLabel]
    """The columns, in the order that the paper comes to them. `where` has their questions."""

    @classmethod
    def of(cls, questions: Sequence[QuestionRow]) -> QuestionTable:
        found = [(Place("question", row.number), point) for row in questions for point in handed_up(row.points)]
        merged = {point.reference: point for point in merged_points(found)}
        return cls(questions, [merged[reference] for reference in dict.fromkeys(p.reference for _, p in found)])

    def cells(self) -> Iterator[Sequence[object]]:
        """A header, then a row for each question: 1 under a point that is sure, and ? under a guess."""
        names = Counter(point.name for point in self.points)
        yield "question", "text", *(p.name if names[p.name] == 1 else f"{p.name} ({p.reference})" for p in self.points)
        for row in self.questions:
            marks = {point.reference: 1 if point.status in SURE else "?" for point in handed_up(row.points)}
            text = " ".join(row.text.split())
            shown = text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 1]}…"
            yield row.number, shown, *(marks.get(point.reference) for point in self.points)
