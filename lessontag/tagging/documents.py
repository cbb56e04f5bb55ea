"""Tagging whole documents: an exam paper question by question, and a long text passage by passage."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import tee

from lessontag.ages import AgeRange
from lessontag.curriculum.shelf import Shelf
from lessontag.errors import TooLargeError
from lessontag.language.analysis import Analysis
from lessontag.reading.document import Document
from lessontag.reading.exams.splitting import Question, split_exam
from lessontag.reading.exams.versions import same_questions
from lessontag.tagging.context import Context
from lessontag.tagging.labels import SURE, AgeLabel, Labels, SubjectLabel
from lessontag.tagging.locating import Rated, guidance, is_elsewhere, locate, merged_points
from lessontag.tagging.tagger import Tagger

# A paper is of several subjects, as 理科综合 is, when so many of its questions are surely of another.
_MIXED_COUNT, _MIXED_SHARE = 3, 0.25


@dataclass(frozen=True)
class Earlier:
    """A question of the paper when it was last tagged, with what a person has confirmed of it."""

    id: int
    document: Document
    subject: str | None = None
    ages: AgeRange | None = None


@dataclass(frozen=True)
class Submitted:
    document: Document
    context: Context
    split: bool | None = None
    """Whether it is an exam paper, where a person has said so."""
    earlier: Sequence[Earlier] = ()


@dataclass(frozen=True)
class TaggedQuestion:
    question: Question
    analysis: Analysis
    labels: Labels
    earlier_id: int | None


@dataclass(frozen=True)
class Tagged:
    analysis: Analysis
    labels: Labels
    questions: Sequence[TaggedQuestion] = ()
    notice: str | None = None
    """Why it was not split, where a person would expect it to be."""


def tag_documents(tagger: Tagger, documents: Iterable[Submitted], shelf: Shelf) -> Iterator[Tagged]:
    """In order, reading a little ahead."""
    documents, ahead = tee(documents)
    wholes = tagger.tag(((each.document.text, each.context) for each in ahead), shelf)
    for (analysis, whole), each in zip(wholes, documents, strict=True):
        context = each.context
        try:
            questions = split_exam(each.document, context.title or context.file_stem or "", each.split)
            notice = "It was not split: no numbered questions were found." if each.split else None
        except TooLargeError as error:
            questions, notice = [], str(error)
        if not questions:
            yield Tagged(analysis, locate(tagger, each.document, context, whole, shelf), notice=notice)
            continue
        tagged = _tag_questions(tagger, questions, each, whole, shelf)
        found = ((one.question.place, point) for one in tagged for point in handed_up(one.labels.points))
        yield Tagged(analysis, replace(whole, points=merged_points(found)), tagged)


def handed_up[T: Rated](points: Sequence[T]) -> Sequence[T]:
    """What a question gives its paper: the points that are sure, or else its best guess."""
    guesses = sorted((point for point in points if point.status == "suggested"), key=lambda point: -point.confidence)
    return [point for point in points if point.status in SURE] or guesses[:1]


def _tag_questions(
    tagger: Tagger, questions: Sequence[Question], paper: Submitted, whole: Labels, shelf: Shelf
) -> list[TaggedQuestion]:
    documents = [question.document for question in questions]
    same = same_questions([old.document for old in paper.earlier], documents) if paper.earlier else {}
    earlier = {at: paper.earlier[old] for at, old in same.items()}
    known, guide = paper.context, guidance(paper.context, whole)
    subject = SubjectLabel(known.subject, 1.0, "applied", ()) if known.subject else whole.subject
    age = AgeLabel.of(known.ages, 1.0, "applied", ()) if known.ages else whole.age

    def tag(places: Sequence[int], usual: str | None) -> dict[int, tuple[Analysis, Labels]]:
        def context(old: Earlier | None) -> Context:
            return replace(guide, subject=(old and old.subject) or usual, ages=(old and old.ages) or guide.ages)

        texts = ((_flat(documents[at]), context(earlier.get(at))) for at in places)
        return dict(zip(places, tagger.tag(texts, shelf), strict=True))

    # One question says little, so it takes the paper's subject unless it is surely of another in a mixed paper.
    tagged = tag(range(len(questions)), subject.id if subject else None)
    strays = [at for at, (_, labels) in tagged.items() if subject and is_elsewhere(labels, subject.id)]
    is_mixed = not guide.subject or (not known.subject and len(strays) >= max(_MIXED_COUNT, _MIXED_SHARE * len(tagged)))
    own = tag(strays, None) if is_mixed else {}
    results = []
    for at, (analysis, labels) in (tagged | own).items():
        labels = replace(
            labels,
            language=labels.language or whole.language,
            subject=labels.subject if at in own else subject or labels.subject,
            age=age or labels.age,
        )
        results.append(TaggedQuestion(questions[at], analysis, labels, earlier[at].id if at in earlier else None))
    return results


def _flat(question: Document) -> str:
    """The question comes before its stem, since a text's opening counts for most."""
    return "\n".join(passage.text for passage in reversed(question.passages))
