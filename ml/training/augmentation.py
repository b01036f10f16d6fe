"""Augment gait cycles with camera, tracking and habitual variation, independently of class."""

import numpy as np
from numpy.random import Generator

from ml.classifier.segment_angles import FAR, NEAR, remove_high_harmonics
from ml.core.arrays import FloatArray
from ml.segmentation.cycles import PHASE_COUNT
from ml.segmentation.kinematics import (
    ARM,
    FLAT_FOOT_DEG,
    UPPER_BODY,
    Segment,
    compute_knee_flexion,
)

# Indexed by `Segment`. Pose estimators have a small bias at each joint, which also differs by leg.
_BIAS_SD_DEG = np.array([2.5, 5, 7, 1.5, 1.5, 2])[:, None]
_SIDE_BIAS_SD_DEG = np.array([0, 0, 0, 1.2, 1.2, 2])[:, None]
_JITTER_DEG = np.array([3, 7, 9, 3.5, 4, 8])[:, None]


def augment_cycles(segment_angles: FloatArray, rng: Generator) -> FloatArray:
    """Return an augmented copy of `segment_angles`, as [cycle, phase, segment, (near, far)]."""
    angles = _add_tracking_errors(_add_camera_errors(segment_angles, rng), rng)
    angles[:, :, UPPER_BODY, FAR] = angles[:, :, UPPER_BODY, NEAR]
    cycle_count = len(angles)

    # A fixed arm is not pathological: it may be folded, carry a bag or rest in a pocket.
    is_arm_fixed = rng.random(cycle_count) < 0.12
    upper_arm_deg = rng.uniform(-20, 35, cycle_count)
    forearm_deg = upper_arm_deg + rng.uniform(0, 150, cycle_count)
    fixed_arm_deg = np.column_stack([upper_arm_deg, forearm_deg])[:, None, :, None]
    arm_swing_deg = angles[:, :, ARM] - angles[:, :, ARM].mean(axis=1, keepdims=True)
    swing_scales = rng.uniform(0, 0.3, (cycle_count, 1, 1, 1))
    angles[is_arm_fixed, :, ARM] = (fixed_arm_deg + arm_swing_deg * swing_scales)[is_arm_fixed]

    # A slight age-related forward lean is not pathological either.
    is_leaning = rng.random(cycle_count) < 0.12
    angles[is_leaning, :, Segment.TRUNK] += rng.uniform(0, 9, (is_leaning.sum(), 1, 1))

    angles[rng.random(cycle_count) < 0.07, :, ARM] = np.nan
    angles[rng.random(cycle_count) < 0.2, :, Segment.FOOT] = np.nan
    return remove_high_harmonics(angles)


def _add_camera_errors(segment_angles: FloatArray, rng: Generator) -> FloatArray:
    """Simulate a slightly oblique view, camera roll, and an error in initial contact timing."""
    cycle_count = len(segment_angles)
    mean_angles = segment_angles.mean(axis=1, keepdims=True)
    amplitude_scales = rng.uniform(0.93, 1.07, (cycle_count, 1, 1, 1))
    angles = mean_angles + (segment_angles - mean_angles) * amplitude_scales
    angles += rng.normal(0, 1.5, (cycle_count, 1, 1, 1))

    # Warp time, because the two steps of a cycle never have exactly the same duration.
    phases = np.arange(PHASE_COUNT)
    phase_warps = rng.normal(0, 1.2, (cycle_count, 1)) * np.sin(np.pi * phases / PHASE_COUNT) ** 2
    phase_shifts = rng.normal(0, 1.3, (cycle_count, 1))
    whole_phases, fractions = np.divmod(phases + phase_shifts + phase_warps, 1)
    cycle_indices = np.arange(cycle_count)[:, None]
    before = angles[cycle_indices, whole_phases.astype(int) % PHASE_COUNT]
    after = angles[cycle_indices, (whole_phases.astype(int) + 1) % PHASE_COUNT]
    return np.asarray(before + fractions[..., None, None] * (after - before))


def _add_tracking_errors(segment_angles: FloatArray, rng: Generator) -> FloatArray:
    """Simulate a pose estimator's occlusion errors, left-right swaps, bias and jitter."""
    cycle_count = len(segment_angles)

    # Peak flexion is underestimated in a partly occluded knee, and by some sensors in both knees.
    one_knee_loss = _sample_sparse_uniform(rng, 0, 0.25, (cycle_count, 1, 2), probability=0.25)
    both_knees_loss = _sample_sparse_uniform(rng, 0, 0.3, (cycle_count, 1, 1), probability=0.3)
    # Sometimes the near leg occludes the far knee for its whole swing phase.
    one_knee_loss[:, 0, FAR] += _sample_sparse_uniform(
        rng, 0.1, 0.3, (cycle_count,), probability=0.1
    )
    flexion_deg = compute_knee_flexion(segment_angles)
    excursion_deg = flexion_deg - flexion_deg.min(axis=1, keepdims=True)
    lost_flexion_deg = excursion_deg * np.maximum(one_knee_loss, both_knees_loss)
    lost_flexion_deg += rng.normal(0, 2.5, (cycle_count, 1, 1))
    angles = segment_angles.copy()
    angles[:, :, Segment.THIGH] -= lost_flexion_deg * 0.4
    angles[:, :, Segment.SHANK] += lost_flexion_deg * 0.6

    # Small, bare or blurred feet are measured as flatter than they are.
    foot_angle_loss = _sample_sparse_uniform(rng, 0, 0.5, (cycle_count, 1, 1), probability=0.3)
    angles[:, :, Segment.FOOT] -= foot_angle_loss * (angles[:, :, Segment.FOOT] - FLAT_FOOT_DEG)

    # A sensor may briefly swap the legs as they cross.
    phases = np.arange(PHASE_COUNT) / PHASE_COUNT
    swap_offsets = (phases - rng.random((cycle_count, 1))) % 1 - 0.5
    swap_widths = rng.uniform(0.03, 0.08, (cycle_count, 1))
    swap_windows = np.exp(-0.5 * (swap_offsets / swap_widths) ** 2)[..., None, None]
    swap_fractions = _sample_sparse_uniform(rng, 0, 0.8, (cycle_count, 1, 1, 2), probability=0.2)
    angles += swap_windows * swap_fractions * (angles[..., ::-1] - angles)

    angles += rng.normal(size=(cycle_count, 1, len(Segment), 1)) * _BIAS_SD_DEG
    angles += rng.normal(size=(cycle_count, 1, len(Segment), 2)) * _SIDE_BIAS_SD_DEG
    jitter_sd_deg = rng.uniform(0, 1.6, (cycle_count, 1, 1, 1)) * _JITTER_DEG
    return np.asarray(angles + rng.normal(size=angles.shape) * jitter_sd_deg)


def _sample_sparse_uniform(
    rng: Generator, low: float, high: float, shape: tuple[int, ...], *, probability: float
) -> FloatArray:
    """Return values that are uniform in [`low`, `high`) with `probability`, and otherwise 0."""
    return rng.uniform(low, high, shape) * (rng.random(shape) < probability)
