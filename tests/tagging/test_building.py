import json
import zipfile

import numpy as np
import pytest

from lessontag.errors import UnavailableError
from lessontag.language.analysis import analyse
from lessontag.tagging import knowledge_base
from lessontag.tagging.age.training import train_age
from lessontag.tagging.context import Context
from lessontag.tagging.examples import TOPICS, gather
from lessontag.tagging.modelfile import Models, load_models, save_models
from lessontag.tagging.records import Record
from lessontag.tagging.subject.training import train_subject
from lessontag.tagging.tagger import subjects_and_ages
from tests.lessons import RU


def small_examples():
    passages = knowledge_base.passages("ru")
    corpus = [Record(**vars(record) | {"source": f"s{n % 5}"}) for n, record in enumerate(passages[1::8])]
    return gather(corpus, passages[::8], knowledge_base.topics("ru")[::4])


def test_a_build_is_repeatable_and_its_file_loads(tmp_path):
    for name in ("a", "b"):
        examples = small_examples()
        save_models(
            Models(examples.vocabulary, train_subject(examples), train_age(examples), np.zeros(0)), tmp_path / name
        )
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    models = load_models(tmp_path / "a")
    assert subjects_and_ages(models, [(analyse(RU.text), Context())])[0][0].id == RU.subject


def test_calibration_holds_out_each_corpus_whole_and_once():
    examples, held = small_examples(), []
    for training, places in examples.folds():
        held += places
        corpora = {examples.items[place].source for place in places} - {"written"}
        assert corpora
        assert corpora.isdisjoint(example.source for example in training.items)
    assert sorted(held) == [place for place, example in enumerate(examples.items) if example.source != TOPICS]


def test_a_newer_model_format_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive:
        archive.writestr("header.json", json.dumps({"format": 99}))
    with pytest.raises(UnavailableError, match="newer release"):
        load_models(tmp_path / "a.npz")
