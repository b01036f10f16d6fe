"""The classifier's representation of a gait cycle: segment angles that omit recording details."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from ml.core.arrays import FloatArray
from ml.measures.curves import compute_leg_curves
from ml.pose.skeleton import Side
from ml.segmentation.cycles import PHASE_COUNT, GaitCycle
from ml.segmentation.kinematics import ARM, FLAT_FOOT_DEG, Segment, compute_segment_angles

# Indices on the last axis: the side that faces the camera, and the opposite side.
NEAR = 0
FAR = 1
# The highest stride harmonic kept for each `Segment`. Higher harmonics would identify the pose
# source rather than the gait.
_MAX_HARMONICS = np.array([2, 2, 2, 5, 5, 6])
_HARMONIC_MASK = (np.arange(PHASE_COUNT // 2 + 1)[:, None] <= _MAX_HARMONICS)[..., None]
# From the arm's median angle. Beyond this, the pose network has placed the wrist on another object.
_MAX_ARM_DEVIATION_DEG = 45
# A tracked arm has about 3 degrees of jitter, and a hallucinated one has 20 or more.
_MAX_ARM_JITTER_DEG = 12
# More cycles would only use more memory.
_MAX_CYCLE_COUNT = 40


def compute_walk_angles(cycles: Sequence[GaitCycle]) -> tuple[FloatArray, list[Side]]:
    """Return `compute_cycle_angles` of a subsample of `cycles`, and each one's near side."""
    # Left and right cycles alternate, so an odd step samples both sides.
    step = ceil(len(cycles) / _MAX_CYCLE_COUNT) | 1
    sampled_cycles = cycles[::step]
    segment_angles = np.array([compute_cycle_angles(cycle) for cycle in sampled_cycles])
    return segment_angles, [cycle.walk_pass.near_side for cycle in sampled_cycles]


def compute_cycle_angles(cycle: GaitCycle) -> FloatArray:
    """Return [phase, segment, (near, far)] in degrees, from the near foot's initial contact.

    The result is independent of walking direction and speed. The far arm is mostly occluded, so
    the near arm fills both columns. An arm that was not visible is NaN. So are feet without heel
    keypoints, because such sensors do not track a foot during swing.
    """
    near_side = cycle.walk_pass.near_side
    angles = compute_segment_angles(cycle.points)[..., [near_side.column] * 2]
    angles[:, ARM] = _filter_arm_angles(angles) if cycle.is_near_arm_visible else np.nan
    for column, side in ((NEAR, near_side), (FAR, near_side.opposite)):
        curves = compute_leg_curves(cycle, side)
        angles[:, Segment.THIGH, column] = curves["hip"]
        angles[:, Segment.SHANK, column] = curves["hip"] - curves["knee"]
        angles[:, Segment.FOOT, column] = curves.get("sole", np.nan) + FLAT_FOOT_DEG
    phase_shift = 0 if cycle.is_near_side else PHASE_COUNT // 2
    return remove_high_harmonics(np.roll(angles, phase_shift, axis=0))


def remove_high_harmonics(segment_angles: FloatArray) -> FloatArray:
    """Low-pass filter [..., phase, segment, side] along the phase axis."""
    spectrum = np.fft.rfft(segment_angles, axis=-3)
    return np.fft.irfft(spectrum * _HARMONIC_MASK, PHASE_COUNT, axis=-3)


def _filter_arm_angles(angles: FloatArray) -> FloatArray:
    """Return the arm's `angles` with outliers replaced by the median, or NaN if it is untracked."""
    # Move the wrap-around away from 180 degrees, where a forearm held to the chest points.
    wrapped = (angles + 110) % 360 - 110
    median = np.median(wrapped, axis=0)
    inliers = np.where(abs(wrapped - median) > _MAX_ARM_DEVIATION_DEG, median, wrapped)
    jitter_deg = np.sqrt(np.mean((wrapped - remove_high_harmonics(inliers))[:, ARM] ** 2))
    return np.asarray(inliers[:, ARM] * (1 if jitter_deg < _MAX_ARM_JITTER_DEG else np.nan))
