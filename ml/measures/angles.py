"""Angle measures: each leg joint's peaks and range, trunk lean, arm swing and elbow flexion."""

from collections.abc import Callable, Sequence

import numpy as np

from ml.core.arrays import FloatArray
from ml.measures.curves import JOINTS, compute_leg_curves, smooth_periodic
from ml.measures.cycle_statistics import compute_error_multiplier
from ml.measures.interval import Measure, create_symmetric_measure, estimate_mean
from ml.pose.skeleton import Side
from ml.segmentation.cycles import PHASE_COUNT, GaitCycle
from ml.segmentation.kinematics import Segment, compute_segment_angles

_FAR_SIDE_ERROR_MULTIPLIER = 1.3
# By measure: its curve, the function that reduces the curve, and the method error in degrees.
ANGLE_MEASURES: dict[str, tuple[str, Callable[[FloatArray], float | np.floating], float]] = {
    "hip_peak": ("hip", np.max, 6),
    "hip_extension": ("hip", lambda hip: -hip.min(), 6),
    "hip_range": ("hip", np.ptp, 7),
    "knee_peak": ("knee", lambda knee: knee[PHASE_COUNT // 2 :].max(), 8.5),
    "knee_least": ("knee", np.min, 7),
    "knee_range": ("knee", np.ptp, 10),
    "ankle_peak": ("ankle", np.max, 8),
    "ankle_extension": ("ankle", lambda ankle: -ankle.min(), 12),
    "ankle_range": ("ankle", np.ptp, 11),
    "foot_angle": ("sole", lambda sole: sole[[-1, 0, 1]].max(), 8),
}


def select_visible_cycles(cycles: Sequence[GaitCycle], side: Side) -> list[GaitCycle]:
    """Return the cycles of `side` in which it faces the camera, or all of them if it never does."""
    side_cycles = [cycle for cycle in cycles if cycle.side is side]
    return [cycle for cycle in side_cycles if cycle.is_near_side] or side_cycles


def measure_leg_angles(
    cycles: Sequence[GaitCycle],
) -> tuple[dict[str, Measure], dict[str, FloatArray]]:
    """Return `ANGLE_MEASURES` for both sides, and each joint's mean curve."""
    measures = {}
    mean_curves: dict[str, FloatArray] = {}
    for side in Side:
        side_cycles = select_visible_cycles(cycles, side)
        error_multiplier = compute_error_multiplier(side_cycles)
        if not side_cycles[0].is_near_side:
            error_multiplier *= _FAR_SIDE_ERROR_MULTIPLIER
        curves = _stack_leg_curves(side_cycles, side)
        for name, (curve_name, reduce_curve, error_deg) in ANGLE_MEASURES.items():
            if curve_name in curves:
                samples = [float(reduce_curve(curve)) for curve in curves[curve_name]]
                margin = estimate_mean(
                    samples, prior_sd=error_deg / 3, method_error=error_deg * error_multiplier
                ).margin
                # Reduce the mean curve, because jitter exaggerates each single cycle's extrema.
                value = float(reduce_curve(curves[curve_name].mean(axis=0)))
                measures[f"{name}_{side}_deg"] = create_symmetric_measure(value, margin)
        mean_curves |= {
            f"{joint}_{side}_deg": curves[joint].mean(axis=0) for joint in JOINTS if joint in curves
        }
    return measures, mean_curves


def measure_upper_body_angles(cycles: Sequence[GaitCycle]) -> dict[str, Measure]:
    """Return trunk lean, and each arm's swing and elbow flexion.

    An arm is measured only while it faces the camera; the pose network hallucinates the far arm.
    """
    error_multiplier = compute_error_multiplier(cycles)
    angles = np.array([compute_segment_angles(cycle.points) for cycle in cycles])
    # With a moving camera, no walking path shows its roll, which then comes from the feet alone.
    lean_error_deg = 4.5 + 2 * float(np.mean([cycle.camera_moved for cycle in cycles]))
    leans_deg = angles[:, :, Segment.TRUNK, 0].mean(axis=1)
    measures = {
        "trunk_lean_deg": estimate_mean(
            leans_deg, prior_sd=1, method_error=lean_error_deg * error_multiplier, overlap=2
        )
    }
    for side in Side:
        is_visible = [
            cycle.walk_pass.near_side is side and cycle.is_near_arm_visible for cycle in cycles
        ]
        if not any(is_visible):
            continue
        upper_arm = angles[is_visible, :, Segment.UPPER_ARM, side.column]
        forearm = angles[is_visible, :, Segment.FOREARM, side.column]
        swings_deg = np.ptp([smooth_periodic(curve) for curve in upper_arm], axis=1)
        flexions_deg = ((forearm - upper_arm + 90) % 360 - 90).mean(axis=1)
        for name, samples, error_deg in (
            ("arm_swing", swings_deg, 6),
            ("elbow_flexion", flexions_deg, 10),
        ):
            measure = estimate_mean(
                samples, prior_sd=3, method_error=error_deg * error_multiplier, overlap=2
            )
            measures[f"{name}_{side}_deg"] = measure.clip_below(0)
    return measures


def _stack_leg_curves(cycles: Sequence[GaitCycle], side: Side) -> dict[str, FloatArray]:
    """Return [cycle, phase] for each curve that all `cycles` have."""
    cycle_curves = [compute_leg_curves(cycle, side) for cycle in cycles]
    common_names = min(cycle_curves, key=len)
    return {name: np.array([curves[name] for curves in cycle_curves]) for name in common_names}
