"""Sparse rows of unit length."""

from typing import Any

import numpy as np
from scipy.sparse import diags


def unit_rows(matrix: Any) -> Any:
    """scikit-learn has this, but takes a second to load, and tagging needs nothing else from it."""
    lengths = np.sqrt(np.asarray(matrix.multiply(matrix).sum(1)).ravel())
    return (diags(1 / np.maximum(lengths, 1e-9)) @ matrix).tocsr()
