"""Type aliases for the arrays that pass between stages, and array utilities."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.floating[Any]]
BoolArray = NDArray[np.bool_]
IndexArray = NDArray[np.intp]
UInt8Array = NDArray[np.uint8]


def find_true_runs(mask: BoolArray) -> list[slice]:
    """Return one slice for each run of consecutive true values in the 1-D array `mask`."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2)]
