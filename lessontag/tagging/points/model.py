"""What is learnt of one curriculum's points, and its file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from lessontag.tagging.archive import load_archive, save_archive, under
from lessontag.tagging.features import Array
from lessontag.tagging.points.grams import GramSpace
from lessontag.tagging.points.memory import Block, Memory
from lessontag.tagging.points.ranker import Ranker, shipped_ranker

_RARE = 0.12
_SPARSE = ("centres", "confirmed", "rejected", "telling")


@dataclass(frozen=True)
class PointModel:
    memory: Memory | None
    ranker: Ranker | None
    """Trained on the school's examples."""
    apply_from: float
    apply_best_from: float
    """Nearly every labelled text has a point, so its best one can be applied at a lower chance than a second."""
    own_from: int = 0
    """Points with fewer examples stay with the shipped ranker."""

    def chances(self, signals: Array, examples: Array) -> Array:
        """`examples` is how many each candidate has."""
        chances = shipped_ranker().chances(signals)
        return (
            chances
            if self.ranker is None
            else np.where(examples >= self.own_from, self.ranker.chances(signals), chances)
        )

    @classmethod
    @cache
    def untaught(cls) -> PointModel:
        return cls(None, None, 0.6, 0.6)


def lift(examples: Array) -> Array:
    """What each point's chance is multiplied by before it is judged, so that common points do not hide rare ones."""
    return np.asarray(((examples.mean() + 3) / (examples + 3)) ** _RARE)


def save_point_model(model: PointModel, path: Path) -> None:
    memory = model.memory
    assert memory is not None
    arrays = {f"ranker.{name}": array for name, array in (vars(model.ranker) if model.ranker else {}).items()}
    arrays |= {f"space.{name}": array for name, array in vars(memory.space).items()}
    matrices = {name: getattr(memory, name) for name in _SPARSE}
    for number, block in enumerate(memory.blocks):
        arrays |= {f"block{number}.{name}": v for name, v in vars(block).items() if name != "by_gram"}
        matrices[f"grams{number}"] = block.by_gram
    for name, matrix in matrices.items():
        parts = (matrix.data.astype(np.float16), matrix.indices, matrix.indptr, np.array(matrix.shape))
        arrays |= dict(zip((f"{name}.{part}" for part in ("data", "indices", "starts", "shape")), parts, strict=True))
    header = {
        "points": memory.point_ids,
        "blocks": len(memory.blocks),
        "apply": [model.apply_from, model.apply_best_from, model.own_from],
    }
    save_archive(path, header, arrays, packed=False)


def load_point_model(path: Path) -> PointModel:
    header, arrays = load_archive(path)

    def matrix(name: str) -> Any:
        data, indices, starts, shape = (arrays.pop(f"{name}.{part}") for part in ("data", "indices", "starts", "shape"))
        return csr_matrix((data.astype(np.float32), indices, starts), shape=tuple(shape))

    blocks = [Block(matrix(f"grams{n}"), **under(f"block{n}", arrays)) for n in range(header["blocks"])]
    memory = Memory(header["points"], GramSpace(**under("space", arrays)), blocks, *map(matrix, _SPARSE))
    ranker = under("ranker", arrays)
    return PointModel(memory, Ranker(**ranker) if ranker else None, *header["apply"])
