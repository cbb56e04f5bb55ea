"""Model files: a zip of arrays and JSON with a format number. Never a pickle, so no library upgrade can break one."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lessontag.errors import UnavailableError
from lessontag.tagging.features import Array

FORMAT = 1


def save_archive(path: Path, header: Mapping[str, object], arrays: Mapping[str, Array], *, packed: bool = True) -> None:
    """The same content gives the same bytes."""

    def member(name: str) -> zipfile.ZipInfo:
        found = zipfile.ZipInfo(name)  # dated 1980, not now
        found.compress_type = zipfile.ZIP_DEFLATED if packed else zipfile.ZIP_STORED
        return found

    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(member("header.json"), json.dumps({"format": FORMAT, **header}, ensure_ascii=False))
        for name, array in arrays.items():
            with archive.open(member(f"{name}.npy"), "w") as file:
                np.save(file, np.asarray(array, order="C"))


def load_archive(path: Path) -> tuple[dict[str, Any], dict[str, Array]]:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            header = json.loads(bytes(archive["header.json"]))
            if header["format"] > FORMAT:
                raise UnavailableError(f"The model {path.name} was made by a newer release of Lessontag.")
            return header, {name: archive[name] for name in archive.files if name != "header.json"}
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise UnavailableError(
            f"The model {path} cannot be read ({error}). `lessontag models use 0` sets it aside."
        ) from None


def under(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {name.removeprefix(f"{prefix}."): array for name, array in arrays.items() if name.startswith(f"{prefix}.")}
