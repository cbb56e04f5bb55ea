"""A Chinese text's characters. 骨 tells the subject of a word that no example has."""

from collections.abc import Sequence

import numpy as np

from lessontag.tagging.features import Array, Vector

_COUNT = 24_001  # more than there are common Chinese characters, so no two of them share a number
_MOST = 1000


def characters(folded: str) -> Array:
    """Each one's number, once. Of a long text, those of its middle."""
    start = max(0, (len(folded) - _MOST) // 2)
    codes = np.frombuffer(folded[start : start + _MOST].encode("utf-32-le"), np.uint32)
    return np.unique(codes % _COUNT).astype(np.uint16)


def character_idf(texts: Sequence[Array]) -> Array:
    found_in = np.bincount(np.concatenate(texts), minlength=_COUNT)
    return np.asarray(1 + np.log((len(texts) + 1) / (found_in + 1)), np.float32)


def character_vector(found: Array, idf: Array) -> Vector:
    values = idf[found]
    return Vector(found, values / (np.linalg.norm(values) or 1), 1)
