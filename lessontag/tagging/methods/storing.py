"""A trained method as one file of arrays and JSON."""

import json
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csc_array

from lessontag.errors import InvalidError, UnavailableError
from lessontag.tagging.features import Array

FORMAT = 1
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
    """A worker that reads meanwhile sees the old file or the new one."""
    header = json.dumps({"format": FORMAT, "method": name, **stored.header}).encode()
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, "method.npz")
        np.savez_compressed(draft, allow_pickle=False, header=np.frombuffer(header, np.uint8), **stored.arrays)
        draft.replace(path)


@contextmanager
def reading(path: Path) -> Iterator[tuple[str, Stored]]:
    """The method's name and parts. A part that the caller finds missing is reported as damage too."""
    try:
        with path.open("rb") as file:
            arrays = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
        header = json.loads(arrays.pop("header").tobytes())
        if header["format"] > FORMAT:
            raise UnavailableError(f"The model {path.name} was made by a newer release of Lessontag.")
        yield header["method"], Stored(header, arrays)
    except OSError as error:
        raise UnavailableError(f"The model {path.name} cannot be read: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise InvalidError(f"{path.name} is damaged, or is not a trained method. Train the method again.") from error
