"""Building the shipped models."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from lessontag.curriculum.shelf import Shelf
from lessontag.errors import InvalidError
from lessontag.language.analysis import analyse
from lessontag.language.identification import SUPPORTED
from lessontag.tagging import knowledge_base
from lessontag.tagging.age.training import train_age
from lessontag.tagging.examples import gather
from lessontag.tagging.modelfile import Models
from lessontag.tagging.points.drills import train_ranker
from lessontag.tagging.points.index import PointIndex
from lessontag.tagging.points.lexicon import Lexicon
from lessontag.tagging.points.national import Candidate, candidates
from lessontag.tagging.points.ranker import Ranker
from lessontag.tagging.points.training import train_points
from lessontag.tagging.records import Record
from lessontag.tagging.subject.training import train_subject
from lessontag.tagging.tagger import subjects_and_ages


def build_models(corpora: Path) -> tuple[dict[str, Models], Ranker]:
    """From a folder's LANGUAGE-*.jsonl.gz files and the written knowledge. Every step is seeded."""
    models: dict[str, Models] = {}
    records: list[Record] = []
    for language in SUPPORTED:
        corpus, passages = knowledge_base.corpus(corpora, language), knowledge_base.passages(language)
        if not corpus:
            raise InvalidError(f"{corpora} has no files named {language}-*.jsonl.gz.")
        borrowed = _exercises_in_english(records) if language == "en" else []
        examples = gather(corpus + borrowed, passages, knowledge_base.topics(language))
        models[language] = Models(examples.vocabulary, train_subject(examples), train_age(examples), np.zeros(0))
        records += corpus + passages
    shelf, index = Shelf(), cache(PointIndex)

    def find(record: Record) -> Iterator[Candidate]:
        analysis, language = record.context.analyse(record.text), record.language or ""
        ((subject, age, _),) = subjects_and_ages(models[language], [(analysis, record.context)])
        indexes = [index(curriculum) for curriculum in shelf.for_text(language, subject.id)]
        return candidates(indexes, analysis, age.ages, subject.confidence)

    # The signs mean the same in every language, and one language alone has few verdicts.
    points = train_points(records, knowledge_base.verdicts(), find)
    lexicons = {
        language: Lexicon(each.vocabulary, knowledge_base.topics(language)) for language, each in models.items()
    }
    ranker = train_ranker(records, knowledge_base.verdicts(), lexicons)
    return {language: replace(each, points=points) for language, each in models.items()}, ranker


def _exercises_in_english(records: list[Record]) -> list[Record]:
    """An upload does not say that it comes from a Chinese school, so the English model must know their exercises.

    Their ages are left out, since they are not those of native readers.
    """
    return [
        replace(record, language=None, age_min=None, age_max=None)
        for record in records
        if record.subject == "english" and analyse(record.text).language == "en"
    ]
