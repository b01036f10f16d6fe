"""Feature vectors for the feature networks. None is temporal, so speed cannot determine a class.

Each `segment_angles` is [cycle, phase, segment, (near, far)] in degrees. A feature is NaN if its
body part was not visible.
"""

import numpy as np

from ml.classifier.segment_angles import FAR, NEAR
from ml.core.arrays import FloatArray
from ml.pose.skeleton import Joint
from ml.segmentation.cycles import PHASE_COUNT
from ml.segmentation.kinematics import (
    FLAT_FOOT_DEG,
    UPPER_BODY,
    Segment,
    compute_joint_positions,
    compute_knee_flexion,
)

_INITIAL_CONTACT_PHASES = [-1, 0, 1, 2]
_LATE_SWING_PHASES = slice(int(0.84 * PHASE_COUNT), None)
_FOURIER_TERM_COUNT = 4


def extract_features(segment_angles: FloatArray) -> FloatArray:
    """Return [cycle, feature]: upper-body features, then the legs' means and differences."""
    leg_features = np.stack(list(extract_leg_features(segment_angles).values()), axis=1)
    return np.column_stack(
        [
            *_extract_upper_body_features(segment_angles),
            leg_features.mean(axis=-1),
            leg_features[..., NEAR] - leg_features[..., FAR],
        ]
    )


def extract_harmonics(segment_angles: FloatArray) -> FloatArray:
    """Return [cycle, coefficient]: a truncated Fourier series of each joint's angle curve."""
    leg_curves = (
        segment_angles[:, :, Segment.THIGH],
        compute_knee_flexion(segment_angles),
        segment_angles[:, :, Segment.FOOT],
    )
    curves = np.concatenate([segment_angles[:, :, UPPER_BODY, NEAR], *leg_curves], axis=-1)
    series = np.fft.rfft(curves, axis=1, norm="forward")[:, :_FOURIER_TERM_COUNT]
    coefficients = np.concatenate([series.real, series.imag[:, 1:]], axis=1)
    return coefficients.reshape(len(segment_angles), -1)


def extract_leg_features(segment_angles: FloatArray) -> dict[str, FloatArray]:
    """Return [cycle, (near, far)] by name, with each leg's phase 0 at its own initial contact.

    The order of the entries is part of the trained networks' input format.
    """
    ankles = compute_joint_positions(segment_angles)[:, :, Joint.ANKLE]
    ankle_offsets = _align_to_initial_contact(ankles - ankles[:, :, ::-1], side_axis=2)
    forward_offsets, vertical_offsets = np.moveaxis(ankle_offsets, -1, 0)
    aligned_angles = _align_to_initial_contact(segment_angles, side_axis=3)
    thigh = aligned_angles[:, :, Segment.THIGH]
    knee = compute_knee_flexion(aligned_angles)
    sole = aligned_angles[:, :, Segment.FOOT] - FLAT_FOOT_DEG
    ankle = sole - aligned_angles[:, :, Segment.SHANK]
    return {
        "step": 100 * forward_offsets.max(axis=1),
        "lift": 100 * vertical_offsets.max(axis=1),
        "hip_peak": thigh.max(axis=1),
        "hip_range": np.ptp(thigh, axis=1),
        "knee_peak": knee[:, PHASE_COUNT // 2 :].max(axis=1),
        "knee_least": knee.min(axis=1),
        "knee_at_contact": knee[:, _INITIAL_CONTACT_PHASES].mean(axis=1),
        "knee_in_stance": knee[:, : PHASE_COUNT // 2].mean(axis=1),
        "contact_angle": sole[:, _INITIAL_CONTACT_PHASES].max(axis=1),
        "heel_rise": sole.min(axis=1),
        "sole_in_stance": sole[:, PHASE_COUNT // 8 : PHASE_COUNT // 3].mean(axis=1),
        "ankle_in_swing": ankle[:, _LATE_SWING_PHASES].mean(axis=1),
    }


def _extract_upper_body_features(segment_angles: FloatArray) -> list[FloatArray]:
    """Return trunk lean, trunk sway, elbow flexion, and the upper arm's and forearm's swing."""
    trunk, upper_arm, forearm = np.moveaxis(segment_angles[:, :, UPPER_BODY, NEAR], -1, 0)
    return [
        trunk.mean(axis=1),
        np.ptp(trunk, axis=1),
        (forearm - upper_arm).mean(axis=1),
        _compute_swing_amplitude(upper_arm),
        _compute_swing_amplitude(forearm),
    ]


def _compute_swing_amplitude(angles: FloatArray) -> FloatArray:
    """Return the peak-to-peak amplitude in phase with the contralateral leg, to exclude jitter."""
    reference_wave = -np.cos(2 * np.pi * (np.arange(PHASE_COUNT) / PHASE_COUNT + 0.04))
    return np.asarray(4 * (angles * reference_wave).mean(axis=1))


def _align_to_initial_contact(values: FloatArray, side_axis: int) -> FloatArray:
    """Shift the far side's `values` by half a cycle, to start at that foot's initial contact."""
    near_values, far_values = np.moveaxis(values, side_axis, 0)
    return np.stack([near_values, np.roll(far_values, PHASE_COUNT // 2, axis=1)], axis=side_axis)
