"""Hip, knee and ankle angle curves over one gait cycle, in degrees, with flexion positive.

The hip angle is the thigh's angle to the vertical, because video does not show pelvic tilt.
"""

import numpy as np

from ml.core.arrays import BoolArray, FloatArray
from ml.pose.anthropometry import compute_segment_lengths
from ml.pose.skeleton import Joint, Side
from ml.segmentation.cycles import PHASE_COUNT, GaitCycle
from ml.segmentation.kinematics import Segment, compute_knee_flexion, compute_segment_angles

JOINTS = ("hip", "knee", "ankle")
# Stride harmonics up to about this one are motion, and higher ones are jitter.
_CUTOFF_HARMONIC = 7
# Within this distance of each other, a pose network pulls the two knee keypoints together.
_KNEE_OCCLUSION_DISTANCE_STATURES = 0.07
# Standard deviations of a visible and an occluded knee's angle, and of the hip-ankle distance.
_VISIBLE_KNEE_SD_DEG = 3
_OCCLUDED_KNEE_SD_DEG = 20
_HIP_ANKLE_DISTANCE_SD_STATURES = 0.006
# Pose networks and markers measure a flat foot's slope within this range. Any excess is real.
_FLAT_FOOT_BIAS_RANGE_DEG = (-6, 4)

_THIRD_DIFFERENCE = np.linalg.matrix_power(
    np.eye(PHASE_COUNT) - np.roll(np.eye(PHASE_COUNT), 1, axis=0), 3
)
_ROUGHNESS_PENALTY = (
    _THIRD_DIFFERENCE.T
    @ _THIRD_DIFFERENCE
    / (2 * np.sin(np.pi * _CUTOFF_HARMONIC / PHASE_COUNT)) ** 6
)


def compute_leg_curves(cycle: GaitCycle, side: Side) -> dict[str, FloatArray]:
    """Return [phase] for each of `JOINTS`, and for the `sole`, which is positive with toes up.

    Without heel keypoints there are only `hip` and `knee`.
    """
    leg = cycle.points[:, :, side.column]
    angles = compute_segment_angles(cycle.points)
    observed_knee = compute_knee_flexion(angles)[:, side.column]
    knee = _correct_knee_occlusion(cycle, side, observed_knee)
    # The hip and the ankle stay as observed, so the thigh and the shank split the correction.
    thigh = smooth_periodic(angles[:, Segment.THIGH, side.column] + (knee - observed_knee) / 2)
    # Each hip keypoint drifts more than the midpoint of the two, so correct toward the midpoint.
    hip_drift = np.degrees(leg[:, Joint.HIP, 0] / 2 / np.linalg.norm(leg[0, Joint.KNEE]))
    curves = {"hip": thigh + smooth_periodic(hip_drift), "knee": knee}
    if cycle.has_heels:
        heel_to_toe = leg[:, Joint.TOE] - leg[:, Joint.HEEL]
        sole = smooth_periodic(
            np.degrees(np.arctan2(heel_to_toe[:, 1], np.maximum(heel_to_toe[:, 0], -0.02)))
        )
        is_single_support = _get_swing_mask(cycle, side.opposite)
        sole -= np.clip(np.median(sole[is_single_support]), *_FLAT_FOOT_BIAS_RANGE_DEG)
        curves |= {"sole": sole, "ankle": sole - (thigh - knee)}
    return curves


def smooth_periodic(values: FloatArray, weights: FloatArray | None = None) -> FloatArray:
    """Fit a periodic smoothing spline to one cycle's `values`, with a weight for each phase."""
    weights = np.ones(PHASE_COUNT) if weights is None else weights
    return np.linalg.solve(np.diag(weights) + _ROUGHNESS_PENALTY, weights * values)


def _get_swing_mask(cycle: GaitCycle, side: Side) -> BoolArray:
    """Return, for each phase of `cycle`, whether the leg on `side` is in swing."""
    step = cycle.steps[side is cycle.side]
    phases = np.arange(PHASE_COUNT)
    first_phase = cycle.get_phase_index(step.toe_off_s)
    last_phase = cycle.get_phase_index(step.end_s)
    return (first_phase <= phases) & (phases <= last_phase)


def _correct_knee_occlusion(cycle: GaitCycle, side: Side, observed_deg: FloatArray) -> FloatArray:
    """Return the knee flexion curve, fusing `observed_deg` with a second estimate.

    When the knees cross, the far knee is occluded at its peak flexion and reads 10 degrees low.
    The hip and the ankle stay visible, so their distance gives the second estimate by the law of
    cosines. The two estimates are weighted by inverse variance.
    """
    legs = cycle.points[:, Joint.HIP : Joint.HEEL]
    knees_x = cycle.points[:, Joint.KNEE, :, 0]
    occlusion = np.exp(
        -(((knees_x[:, 0] - knees_x[:, 1]) / _KNEE_OCCLUSION_DISTANCE_STATURES) ** 2)
    )
    # If the knees are always close, as in a shuffling gait, all phases are equally reliable.
    occlusion -= np.percentile(occlusion, 40)
    observed_sd = _VISIBLE_KNEE_SD_DEG + (
        _OCCLUDED_KNEE_SD_DEG - _VISIBLE_KNEE_SD_DEG
    ) * occlusion.clip(0)

    # Average both legs, because a pose network also shortens an occluded leg.
    segment_lengths = compute_segment_lengths(cycle.points)[:, 1:].mean(axis=-1)
    thigh, shank = np.average(segment_lengths, axis=0, weights=observed_sd**-2)
    distance = np.linalg.norm(legs[:, 2] - legs[:, 0], axis=-1)[:, side.column]
    cosine = (distance**2 - thigh**2 - shank**2) / (2 * thigh * shank)
    implied_rad = np.arccos(np.clip(cosine, -1, 1))
    # Occlusion can only make a knee look straighter.
    implied_rad = np.maximum(implied_rad, np.radians(observed_deg))
    # Near full extension, the hip-ankle distance is insensitive to the knee angle.
    sensitivity = thigh * np.sin(np.minimum(implied_rad, np.radians(abs(observed_deg) + 15)) / 2)
    flexion_ramp = np.clip((observed_deg - 20) / 15, 0, 1)
    implied_weights = (
        np.radians(sensitivity) / _HIP_ANKLE_DISTANCE_SD_STATURES
    ) ** 2 * flexion_ramp

    # The stance leg's keypoints, including its ankle, are pulled toward the swing leg's, so its
    # hip-ankle distance is uninformative.
    implied_weights *= _get_swing_mask(cycle, side)

    weights = observed_sd**-2 + implied_weights
    fused = (observed_deg * observed_sd**-2 + np.degrees(implied_rad) * implied_weights) / weights
    return smooth_periodic(fused, weights * _VISIBLE_KNEE_SD_DEG**2)
