"""Building the shipped models."""

from pathlib import Path

from lessontag.errors import InvalidError
from lessontag.tagging import knowledge_base
from lessontag.tagging.age.training import train_age
from lessontag.tagging.examples import gather
from lessontag.tagging.modelfile import Models
from lessontag.tagging.subject.training import train_subject


def build_models(corpora: Path, language: str) -> Models:
    """From the files named LANGUAGE-*.jsonl.gz in a folder, and the written knowledge. Every step is seeded."""
    corpus = knowledge_base.corpus(corpora, language)
    if not corpus:
        raise InvalidError(f"{corpora} has no files named {language}-*.jsonl.gz.")
    examples = gather(corpus, knowledge_base.passages(language), knowledge_base.topics(language))
    return Models(examples.vocabulary, train_subject(examples), train_age(examples))
