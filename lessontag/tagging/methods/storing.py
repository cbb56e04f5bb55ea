"""A trained method as one file of arrays and JSON."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csc_array

from lessontag.tagging.archive import load_archive, save_archive
from lessontag.tagging.features import Array

_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


@dataclass(frozen=True)
class Stored:
    header: dict[str, Any]
    arrays: dict[str, Array]

    def sparse(self) -> csc_array:
        *parts, shape = (self.arrays[name] for name in _SPARSE_PARTS)
        return csc_array(tuple(parts), shape=tuple(shape))


def sparse_arrays(matrix: csc_array) -> dict[str, Array]:
    return {name: np.asarray(getattr(matrix, name)) for name in _SPARSE_PARTS}


def write(name: str, stored: Stored, path: Path) -> None:
    save_archive(path, {"method": name, **stored.header}, stored.arrays)


def read(path: Path) -> tuple[str, Stored]:
    header, arrays = load_archive(path)
    return header["method"], Stored(header, arrays)
