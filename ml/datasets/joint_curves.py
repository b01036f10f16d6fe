"""One laboratory's leg curves: healthy (Fukuchi et al. 2018), Parkinson's (Shida et al. 2023)."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from ml.core.arrays import FloatArray
from ml.datasets.records import read_csv_rows
from ml.measures.curves import JOINTS, smooth_periodic
from ml.segmentation.cycles import PHASE_COUNT
from ml.segmentation.signals import resample

HEALTHY_CURVES_PATH = "norms/joint-curves-fukuchi2018.csv"
PARKINSON_CURVES_PATH = "angles/parkinson/pd_curves.csv"
_SAGITTAL_DIMENSION = "2"


def read_joint_curves(path: Path) -> tuple[list[str], dict[str, FloatArray]]:
    """Return the session IDs and, by joint, degrees as [session, leg, phase].

    The curves are resampled and smoothed as those of an analysis are.
    """
    rows = [row for row in read_csv_rows(path) if row["Dim"] == _SAGITTAL_DIMENSION]
    rows.sort(key=lambda row: (row["SessionID"], row["Side"]))
    phases_pct = np.linspace(0, 100, PHASE_COUNT, endpoint=False)
    curves_by_variable: dict[str, list[FloatArray]] = defaultdict(list)
    for row in rows:
        curve = np.array([float(row[f"GCpc_{percent}"]) for percent in range(101)])
        resampled_curve = resample(np.arange(101.0), curve, phases_pct)
        curves_by_variable[row["VariableName"]].append(smooth_periodic(resampled_curve))
    curves = {joint: np.array(curves_by_variable[f"{joint.title()}Angles"]) for joint in JOINTS}
    curves["hip"] -= curves_by_variable["PelvisAngles"]
    session_ids = list(dict.fromkeys(row["SessionID"] for row in rows))
    return session_ids, {joint: curves[joint].reshape(-1, 2, PHASE_COUNT) for joint in curves}


def read_updrs_gait_scores(data_directory: Path) -> dict[str, int]:
    """Return the UPDRS-III gait item by session ID: 0 is normal, 2 a substantial impairment."""
    return {
        f"{row['ID']}_{medication_state}": int(score)
        for row in read_csv_rows(data_directory / "angles/parkinson/subjects.csv")
        for medication_state in ("on", "off")
        if (score := row[f"{medication_state.upper()} - UPDRS-III - walking"]).isdigit()
    }
