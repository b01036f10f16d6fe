"""KU Leuven's PredSim workshop: joint angles of one child with cerebral palsy, before surgery."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ml.core.arrays import FloatArray
from ml.datasets.angle_tracks import build_track_from_angles
from ml.datasets.records import LabeledRecording


def read_leuven_recordings(data_directory: Path) -> Iterator[LabeledRecording]:
    """Yield each trial. The arms were not recorded, so their keypoints are NaN."""
    for path in sorted((data_directory / "angles/cerebral-palsy").glob("*_pre_*.mot")):
        lines = path.read_text().partition("endheader\n")[2].splitlines()
        rows = list(csv.DictReader(lines, delimiter="\t"))
        pelvis = _get_columns(rows, "pelvis_tilt")
        hip = _get_columns(rows, "hip_flexion_l", "hip_flexion_r")
        missing_arm = np.full_like(hip, np.nan)
        track = build_track_from_angles(
            _get_columns(rows, "time")[:, 0],
            trunk=-pelvis - _get_columns(rows, "lumbar_extension"),
            upper_arm=missing_arm,
            elbow=missing_arm,
            thigh=hip + pelvis,
            knee=-_get_columns(rows, "knee_angle_l", "knee_angle_r"),
            ankle=_get_columns(rows, "ankle_angle_l", "ankle_angle_r"),
        )
        yield LabeledRecording(path.stem, "leuven-1", "cerebral-palsy", "leuven angles", (track,))


def _get_columns(rows: list[dict[str, str]], *names: str) -> FloatArray:
    return np.array([[row[name] for name in names] for row in rows], dtype=float)
