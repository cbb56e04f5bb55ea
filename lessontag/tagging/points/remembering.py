"""Building a curriculum's memory from its labelled examples."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Any

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_matrix, diags, vstack

from lessontag.language.analysis import Analysis
from lessontag.tagging.features import Array
from lessontag.tagging.points.grams import Grams, GramSpace, grams
from lessontag.tagging.points.lexicon import Lexicon
from lessontag.tagging.points.memory import Block, Memory
from lessontag.tagging.points.sparse import unit_rows

_RIDGE = 0.4
_ONE_BLOCK, _BLOCK = 6000, 2000  # the most examples in a lone block, and in each of several
_CENTRE_GRAMS, _TELLING_WORDS = 20_000, 60
_COMMON = 0.03  # a gram in more than this share of a block is quicker to multiply as a dense column


@dataclass(frozen=True, slots=True)
class Lesson:
    """One example: a text, and what people said of its points."""

    grams: Grams
    confirmed: Collection[str]
    rejected: Collection[str] = ()
    weight: float = 1


@dataclass(frozen=True)
class Remembered:
    memory: Memory
    order: Array
    """For each of the memory's examples, its place among the lessons."""
    left_out: Any
    """Each example's regression as it would be without that example. Faint scores are dropped."""


def lesson_grams(texts: Sequence[Analysis], lexicon: Lexicon) -> list[Grams]:
    return list(map(grams, texts, lexicon.nearest_topics(list(map(lexicon.weigh, texts))), strict=True))


def remember(lessons: Sequence[Lesson]) -> Remembered:
    point_ids = sorted({key for lesson in lessons for key in (*lesson.confirmed, *lesson.rejected)})
    space = GramSpace.of([lesson.grams for lesson in lessons])
    confirmed, rejected = (
        _marks([getattr(each, kind) for each in lessons], point_ids) for kind in ("confirmed", "rejected")
    )
    texts = vstack(
        [space.matrix([each.grams for each in some]) for some in batched(lessons, 2000, strict=False)]
    ).tocsr()
    groups = (
        list(_groups(texts, confirmed, np.arange(len(lessons))))
        if len(lessons) > _ONE_BLOCK
        else [np.arange(len(lessons))]
    )
    weights = np.array([lesson.weight for lesson in lessons], np.float32)
    blocks, left_out = zip(*(_block(texts[group], confirmed[group], weights[group]) for group in groups), strict=True)
    centres = vstack([_strongest(csr_matrix(texts[group].sum(0)), _CENTRE_GRAMS) for group in groups])
    order = np.concatenate(groups)
    memory = Memory(
        point_ids,
        space,
        blocks,
        unit_rows(centres).T.tocsr(),
        confirmed[order],
        rejected[order],
        _telling(space, texts, confirmed),
    )
    return Remembered(memory, order, vstack(left_out).tocsr())


def _marks(keys_by_row: Sequence[Collection[str]], point_ids: Sequence[str]) -> Any:
    column = {key: place for place, key in enumerate(point_ids)}
    rows = [sorted({column[key] for key in keys}) for keys in keys_by_row]
    columns = [place for row in rows for place in row]
    parts = (np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, rows)]))
    return csr_matrix(parts, shape=(len(rows), len(point_ids)))


def _groups(texts: Any, confirmed: Any, rows: Array) -> Iterator[Array]:
    """Halve by two-means until the groups are small. A text goes with the others of its points."""
    if len(rows) <= _BLOCK:
        yield rows
        return
    own, labels = texts[rows], confirmed[rows]
    sizes, points_each = np.asarray(labels.sum(0)).ravel(), np.asarray(labels.sum(1)).ravel()
    side = np.random.default_rng(0).standard_normal(len(rows)).astype(np.float32)
    for _ in range(6):
        lean = own @ (own.T @ (side - side.mean()))
        lean = lean + 4 * (labels @ (labels.T @ lean / np.maximum(sizes, 1))) / np.maximum(points_each, 1)
        side = np.sign(lean - np.median(lean))
    halves = np.array_split(rows[np.argsort(lean, kind="stable")], 2)
    del own, labels
    for half in halves:
        yield from _groups(texts, confirmed, np.sort(half))


def _block(texts: Any, confirmed: Any, weights: Array) -> tuple[Block, Any]:
    """Coefficients A = (K + λ/w)⁻¹Y. Leaving example i out, its scores would be Yᵢ − Aᵢ / (K + λ/w)⁻¹ᵢᵢ."""
    columns, points = np.unique(texts.indices), np.unique(confirmed.indices)
    by_gram = texts[:, columns].T.tocsr() if len(columns) else csr_matrix((1, texts.shape[0]), dtype=np.float32)
    is_common = np.diff(by_gram.indptr) > _COMMON * texts.shape[0]
    common, rare = by_gram[is_common].toarray(), by_gram[~is_common]
    kernel = common.T @ common + (rare.T @ rare).toarray()
    kernel[np.diag_indices_from(kernel)] += _RIDGE / np.maximum(weights, 1e-3)
    factor, _ = lapack.spotrf(kernel, lower=True, overwrite_a=True)
    inverse, _ = lapack.strtri(factor, lower=True, overwrite_c=True)
    labels = confirmed[:, points]
    coefficients = inverse.T @ (inverse @ labels)
    scores = labels.toarray() - coefficients / np.einsum("ij,ij->j", inverse, inverse)[:, None]
    kept = csr_matrix(np.where(np.abs(scores) > 0.01, scores, 0))
    left_out = csr_matrix((kept.data, points[kept.indices], kept.indptr), shape=confirmed.shape)
    return Block(
        by_gram, columns if len(columns) else np.zeros(1, int), points, coefficients.astype(np.float16)
    ), left_out


def _telling(space: GramSpace, texts: Any, confirmed: Any) -> Any:
    words = diags(space.idf * space.is_word, dtype=np.float32)
    return _strongest((confirmed.T @ (texts @ words)).tocsr(), _TELLING_WORDS)


def _strongest(matrix: Any, most: int) -> Any:
    for start, end in zip(matrix.indptr, matrix.indptr[1:], strict=False):
        if len(row := matrix.data[start:end]) > most:
            row[row < np.partition(row, -most)[-most]] = 0
    matrix.eliminate_zeros()
    return matrix
