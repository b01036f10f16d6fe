"""Knee flexion curves after stroke (doi 10.5281/zenodo.11998330)."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ml.core.arrays import FloatArray
from ml.datasets.records import read_csv_rows


def read_stroke_knee_curves(data_directory: Path) -> Iterator[FloatArray]:
    """Yield each subject's degrees as [percent of the paretic cycle, (paretic, non-paretic)]."""
    for path in sorted((data_directory / "angles/stroke/stroke").glob("*.txt")):
        angles = [(row["P_Knee_Flex_Ext"], row["NP_Knee_Flex_Ext"]) for row in read_csv_rows(path)]
        yield np.array(angles, dtype=float)
