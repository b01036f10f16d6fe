"""Compare simulated pathologies with patients' angles, and classify simulated slow healthy gait."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ml.classifier.features import extract_leg_features
from ml.classifier.segment_angles import FAR, NEAR, remove_high_harmonics
from ml.classifier.serialization import load_classifier
from ml.core.arrays import FloatArray
from ml.datasets.gavd import read_gavd_recordings
from ml.datasets.records import read_csv_rows
from ml.datasets.stroke import read_stroke_knee_curves
from ml.evaluation.metrics import Prediction, compute_confusion_rows
from ml.evaluation.tables import Table, build_confusion_table, format_count
from ml.segmentation.cycles import PHASE_COUNT
from ml.segmentation.kinematics import compute_knee_flexion
from ml.segmentation.signals import resample
from ml.training.augmentation import augment_cycles
from ml.training.examples import REAL_TIME_OVERRIDES, Example, build_example
from ml.training.joint_angles import BOTH_LEGS, JointAngles
from ml.training.pathology import simulate_pathology

_SAMPLE_COUNT = 3000
_KNEE_FEATURES = ("knee_peak", "knee_least", "knee_at_contact")
_LEG_FEATURES = (*_KNEE_FEATURES, "hip_range")


def build_simulation_realism_table(
    data_directory: Path, healthy_examples: Sequence[Example]
) -> Table:
    """Compare simulated and real features, for the leg with less knee flexion in swing."""
    gavd_examples = [
        build_example(recording, REAL_TIME_OVERRIDES)
        for recording in read_gavd_recordings(data_directory)
        if recording.label != "normal"
    ]
    rng = np.random.default_rng(0)
    healthy_cycles = np.concatenate([example.segment_angles for example in healthy_examples])
    stroke_cycles = _apply_stroke_knee_curves(data_directory, healthy_cycles[0])
    gavd_stroke_cycles = _compute_mean_cycles(gavd_examples, "stroke")
    gavd_palsy_cycles = _compute_mean_cycles(gavd_examples, "cerebral-palsy")
    table: Table = [["", "", "simulated, 5 to 95%", "real", "real within the simulated 1 to 99%"]]
    for row_name, label, real_cycles, feature_names in (
        ("spastic, stroke curves", "spastic", stroke_cycles, _KNEE_FEATURES),
        ("spastic, GAVD stroke", "spastic", gavd_stroke_cycles, _LEG_FEATURES),
        ("scissor, GAVD cerebral palsy", "scissor", gavd_palsy_cycles, _LEG_FEATURES),
    ):
        simulated_cycles = [
            simulate_pathology(cycle_angles, label, rng.random(), rng)
            for cycle_angles in rng.choice(healthy_cycles, _SAMPLE_COUNT)
        ]
        simulated = _extract_stiffer_leg_features(augment_cycles(np.array(simulated_cycles), rng))
        real = _extract_stiffer_leg_features(real_cycles)
        for name in feature_names:
            low, high = np.percentile(simulated[name], (1, 99))
            table.append(
                [
                    row_name,
                    name,
                    _format_percentiles(simulated[name]),
                    _format_percentiles(real[name]),
                    format_count((low <= real[name]) & (real[name] <= high)),
                ]
            )
    return table


def build_short_step_table(data_directory: Path, healthy_examples: Sequence[Example]) -> Table:
    """Classify `healthy_examples` with steps shortened as BMClab's 51 adults' are at low speeds."""
    rows = read_csv_rows(data_directory / "norms/speed-cadence-bmclab.csv")
    step_lengths = {
        category: np.mean([float(row["StepLength"]) for row in rows if row["SpeedCat"] == category])
        for category in ("V1", "V2", "V3", "V5")
    }
    predictions = []
    for category, speed_pct in (("V1", 40), ("V2", 55), ("V3", 70)):
        scale = float(step_lengths[category] / step_lengths["V5"])
        for example in healthy_examples:
            cycles = [_shorten_steps(angles, scale) for angles in example.segment_angles]
            segment_angles = remove_high_harmonics(np.array(cycles))
            gait_type = load_classifier().classify_walk(segment_angles, example.near_sides)
            predictions.append(
                Prediction(example.subject_id, "normal", f"{speed_pct}% of their pace", gait_type)
            )
    return build_confusion_table(compute_confusion_rows(predictions))


def _shorten_steps(cycle_angles: FloatArray, scale: float) -> FloatArray:
    joint_angles = JointAngles.from_segment_angles(cycle_angles)
    joint_angles.scale_arm_swing(scale)
    for leg in BOTH_LEGS:
        joint_angles.shorten_step(leg, scale)
    return joint_angles.to_segment_angles()


def _compute_mean_cycles(examples: Sequence[Example], true_label: str) -> FloatArray:
    """Return the mean segment angles of each example that has `true_label` and any cycles."""
    return np.array(
        [
            example.segment_angles.mean(0)
            for example in examples
            if example.true_label == true_label and len(example.segment_angles)
        ]
    )


def _apply_stroke_knee_curves(data_directory: Path, healthy_cycle: FloatArray) -> FloatArray:
    """Return a copy of `healthy_cycle` with each stroke patient's knee curves."""
    cycles = []
    for knee_curves in read_stroke_knee_curves(data_directory):
        joint_angles = JointAngles.from_segment_angles(healthy_cycle)
        phases = np.linspace(0, PHASE_COUNT, len(knee_curves))
        target_deg = resample(phases, knee_curves, np.arange(float(PHASE_COUNT)))
        change_deg = target_deg - compute_knee_flexion(healthy_cycle)
        for leg in (NEAR, FAR):
            joint_angles.flex_knee(leg, change_deg[:, leg])
        cycles.append(joint_angles.to_segment_angles())
    return np.array(cycles)


def _extract_stiffer_leg_features(segment_angles: FloatArray) -> dict[str, FloatArray]:
    features = extract_leg_features(segment_angles)
    legs = features["knee_peak"].argmin(axis=1)
    return {name: values[np.arange(len(legs)), legs] for name, values in features.items()}


def _format_percentiles(values: FloatArray) -> str:
    return "{:z.0f} to {:z.0f}".format(*np.percentile(values, (5, 95)))
