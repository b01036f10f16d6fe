"""Derive the reference norms from the healthy adults in the training collections."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from ml.core.arrays import FloatArray
from ml.datasets.joint_curves import HEALTHY_CURVES_PATH, read_joint_curves
from ml.datasets.mocap import extract_trial_cycles, read_healthy_trials
from ml.datasets.records import read_csv_rows
from ml.measures.angles import ANGLE_MEASURES
from ml.measures.interval import Measure
from ml.measures.norms import AGE_EFFECT_START_YEARS, Norm
from ml.measures.summary import measure_walk
from ml.pose.skeleton import Side
from ml.segmentation.cycles import PHASE_COUNT

# The measures that need whole-body markers. Elbow measures are excluded, because markers and pose
# networks locate the elbow differently.
_MARKER_MEASURE_PATTERNS = (
    "stance_{side}_pct",
    "swing_{side}_pct",
    "double_support_pct",
    "step_time_asymmetry_pct",
    "swing_time_asymmetry_pct",
    "step_length_asymmetry_pct",
    "trunk_lean_deg",
    "foot_angle_{side}_deg",
    "foot_lift_{side}_pct_height",
)
# Part of the name of each comfortable-speed trial of Schreiber and Moissenet 2019.
_COMFORTABLE_SPEED_CODE = "_C4_"


class _Covariates(NamedTuple):
    age_years: float
    is_male: bool
    height_cm: float


def derive_norms(data_directory: Path) -> dict[str, Any]:
    """Return the content of the norms file: a norm per measure, and a band per joint curve."""
    trial_results = [
        measure_walk(extract_trial_cycles(trial))
        for trial in read_healthy_trials(data_directory)
        if _COMFORTABLE_SPEED_CODE in trial.name
    ]
    norms = _fit_speed_norm(data_directory) | _fit_cadence_and_length_norms(data_directory)
    norms |= _fit_marker_norms([measures for measures, _ in trial_results])

    # The laboratory's angles differ by up to 6 degrees from those of 2D joint positions. So keep
    # the variance of its 42 adults, but center it on the mean of the 18 marker trials, which are
    # measured as a video would be.
    _, curves = read_joint_curves(data_directory / HEALTHY_CURVES_PATH)
    for joint, joint_curves in curves.items():
        marker_curves = [
            trial_curves[f"{joint}_{side}_deg"]
            for _, trial_curves in trial_results
            for side in Side
        ]
        joint_curves += np.mean(marker_curves, axis=0) - joint_curves.mean(axis=(0, 1))

    for name, (joint, read_angle, _) in ANGLE_MEASURES.items():
        if joint in curves:
            # Use one leg per subject, because a subject's two legs are not independent.
            values = [float(read_angle(curve)) for curve in curves[joint][:, 0]]
            norms[f"{name}_{{side}}_deg"] = _fit_norm(values)
    return {
        "measures": {key: norm.to_dict() for key, norm in norms.items()},
        "curves": {f"{joint}_deg": _compute_band(curves[joint]) for joint in curves},
    }


def _compute_band(joint_curves: FloatArray) -> dict[str, list[float]]:
    """Return the mean ± 1.96 SD, at each phase, of `joint_curves`, as [subject, leg, phase]."""
    leg_curves = joint_curves.reshape(-1, PHASE_COUNT)
    low, high = leg_curves.mean(axis=0) + np.outer((-1.96, 1.96), leg_curves.std(axis=0, ddof=1))
    return {"low": low.round(1).tolist(), "high": high.round(1).tolist()}


def _fit_norm(values: Sequence[float] | FloatArray, covariates: Sequence[_Covariates] = ()) -> Norm:
    """Regress `values`, one per subject, on `covariates`; without them, fit only the mean."""
    rows = [
        (1, max(0, age_years - AGE_EFFECT_START_YEARS), is_male, height_cm - 170)
        for age_years, is_male, height_cm in covariates
    ]
    subject_count = len(values)
    design_matrix = np.array(rows) if rows else np.ones((subject_count, 1))
    coefficients, (squared_residual_sum,), *_ = np.linalg.lstsq(design_matrix, np.asarray(values))
    degrees_of_freedom = subject_count - len(coefficients)
    # A 95% prediction interval for a new healthy subject, which is wider than the sample's range.
    variance = squared_residual_sum / degrees_of_freedom * (1 + 1 / subject_count)
    half_width = stdtrit(degrees_of_freedom, 0.975) * np.sqrt(variance)
    return Norm(subject_count, *np.round([half_width, *coefficients], 3).tolist())


def _fit_speed_norm(data_directory: Path) -> dict[str, Norm]:
    """Fit the speed norm to the data of Van Criekinge et al. 2023."""
    rows = read_csv_rows(data_directory / "norms/speed-vancriekinge2023.csv")
    rows = [row for row in rows if row["Lside_mps"] and row["Rside_mps"]]
    covariates = [
        _Covariates(float(row["Age"]), row["Sex"] == "M", float(row["Height_mm"]) / 10)
        for row in rows
    ]
    side_speeds_mps = [(float(row["Lside_mps"]), float(row["Rside_mps"])) for row in rows]
    heights_cm = [subject.height_cm for subject in covariates]
    speeds_pct_height_per_s = 1e4 * np.mean(side_speeds_mps, axis=1) / heights_cm
    return {"speed_pct_height_per_s": _fit_norm(speeds_pct_height_per_s, covariates)}


def _fit_cadence_and_length_norms(data_directory: Path) -> dict[str, Norm]:
    """Fit the cadence, step length and stride length norms to BMClab's data."""
    rows = read_csv_rows(data_directory / "norms/speed-cadence-bmclab.csv")
    rows = [row for row in rows if row["SpeedCat"] == "V5"]
    covariates = [
        _Covariates(float(row["Age"]), row["Gender"] == "M", 100 * float(row["Height"]))
        for row in rows
    ]
    step_lengths = np.array([100 * float(row["StepLength"]) / float(row["Height"]) for row in rows])
    return {
        "cadence_spm": _fit_norm([float(row["Cadence"]) for row in rows], covariates),
        "step_length_{side}_pct_height": _fit_norm(step_lengths, covariates),
        "stride_length_pct_height": _fit_norm(2 * step_lengths, covariates),
    }


def _fit_marker_norms(trial_measures: Sequence[Mapping[str, Measure]]) -> dict[str, Norm]:
    """Fit norms to this package's own measures of the trials of Schreiber and Moissenet 2019."""
    norms = {}
    for pattern in _MARKER_MEASURE_PATTERNS:
        keys = [pattern.format(side=side) for side in Side]
        side_values = [[measures[key].value for key in keys] for measures in trial_measures]
        norm = _fit_norm(np.mean(side_values, axis=1))
        # Center asymmetries on 0, because neither side is expected to be the longer one.
        is_asymmetry = "asymmetry" in pattern
        norms[pattern] = Norm(norm.subject_count, norm.half_width, 0) if is_asymmetry else norm
    return norms
