"""Records as a sparse table of term counts, made one analysis at a time."""

from array import array
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from lessontag.language.analysis import Analysis
from lessontag.tagging.features import Array
from lessontag.tagging.records import Record


@dataclass(frozen=True)
class TermMatrix:
    counts: csr_array
    """A row for each record, a column for each of `names`."""
    names: list[str]
    languages: Array


def term_matrix(records: Iterable[Record], terms_of: Callable[[Analysis], Mapping[str, int]]) -> TermMatrix:
    ids: dict[str, int] = {}
    columns, counts, ends, languages = array("i"), array("f"), array("i", [0]), []
    for record in records:
        analysis = record.context.analyse(record.text)
        terms = terms_of(analysis)
        columns.extend(ids.setdefault(name, len(ids)) for name in terms)
        counts.extend(terms.values())
        ends.append(len(columns))
        languages.append(analysis.language or "")
    matrix = csr_array((counts, columns, ends), shape=(len(languages), len(ids)))
    matrix.sort_indices()
    return TermMatrix(matrix, list(ids), np.array(languages))


def presence(counts: csr_array) -> csr_array:
    return csr_array((np.ones_like(counts.data), counts.indices, counts.indptr), shape=counts.shape)


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    return csr_array(diags_array(1 / np.where(lengths > 0, lengths, 1)) @ matrix, dtype=np.float32)
