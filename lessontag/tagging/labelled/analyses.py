"""Writing the analysis of texts as XML, which `xmlfiles` reads back."""

import re
from collections.abc import Iterable, Mapping
from typing import BinaryIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lessontag.language.analysis import analyse
from lessontag.reading.document import tidy
from lessontag.tagging.labelled.xmlfiles import ANALYSIS_FORMAT, LABEL_ATTRIBUTES
from lessontag.tagging.methods.style_features import age_features
from lessontag.tagging.records import Record

# A sentence keeps its closing quote. A full stop inside a number or an abbreviation (3.5, e.g) ends nothing.
_SENTENCE = re.compile(r"(?:[^.!?。！？\n]|\.(?=[a-zа-я0-9]))+[.!?。！？]*[\"”’»」)）]*")


def write_analyses(records: Iterable[Record], output: BinaryIO) -> int:
    """One record at a time. Returns how many there were."""
    output.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<analyses format="{ANALYSIS_FORMAT}">\n'.encode())
    count = 0
    for record in records:
        output.write(f"  {tostring(_element(record), 'unicode')}\n".encode())
        count += 1
    output.write(b"</analyses>\n")
    return count


def _element(record: Record) -> Element:
    analysis = record.context.analyse(record.text)
    attributes = {
        "number" if isinstance(record.id, int) else "id": record.id,
        "filename": record.filename,
        "language": analysis.language,
        "stated-language": record.language,
    }
    root = Element("analysis", _given(attributes))
    if record.title:
        SubElement(root, "title").text = record.title
    _add_labels(root, record)
    SubElement(root, "text").text = record.text
    features = SubElement(root, "features")
    for name, value in age_features(analysis).items():
        SubElement(features, "feature", name=name, value=f"{value:.4g}")
    sentences = SubElement(root, "sentences")
    lemmas = SubElement(root, "lemmas")
    for lemma, count in analysis.counts.most_common():
        SubElement(lemmas, "lemma", count=str(count)).text = lemma
    for sentence in _SENTENCE.findall(analysis.text):
        if (part := analyse(sentence)).words:
            element = SubElement(sentences, "sentence", text=sentence.strip())
            for word, lemma in zip(part.words, part.terms, strict=True):
                SubElement(element, "word", lemma=lemma).text = word
    indent(root, level=1)
    return root


def _add_labels(root: Element, record: Record) -> None:
    values = {name: getattr(record, name) for name in LABEL_ATTRIBUTES}
    attributes = _given(values | {"weight": None if record.weight == 1 else record.weight})
    if attributes or record.points is not None:
        labels = SubElement(root, "labels", attributes)
        if record.points is not None:
            points = SubElement(labels, "points")
            for point in record.points:
                SubElement(points, "point").text = point


def _given(values: Mapping[str, object]) -> dict[str, str]:
    return {name: tidy(str(value)) for name, value in values.items() if value is not None}
