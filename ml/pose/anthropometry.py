"""Estimate body size and proportions from keypoints of shape [frame, joint, side, (x, y)]."""

import numpy as np

from ml.core.arrays import FloatArray
from ml.pose.skeleton import Joint

# The summed length of trunk, thigh and shank, as a fraction of stature. BlazePose puts the shoulder
# slightly lower and the ankle higher than markers and OpenPose do; see docs/method.md.
_SEGMENT_SUM_PER_STATURE = 0.772
_BLAZEPOSE_SEGMENT_SUM_PER_STATURE = 0.755
# In statures: with less headroom above the shoulders than a key, a foot longer than its value
# indicates a cropped body. For reference, the head takes 0.18 and a bare foot measures 0.13.
_MAX_FOOT_LENGTH_BY_HEADROOM = {0.215: 0.141, 0.44: 0.16}


def compute_midpoint(points: FloatArray, joint: Joint) -> FloatArray:
    """Return the midpoint of the left and right `joint`, [frame, coordinate]."""
    return np.asarray(points[:, joint].mean(axis=1))


def compute_segment_lengths(points: FloatArray) -> FloatArray:
    """Return [frame, (trunk, thigh, shank), side], in the unit of `points`."""
    chain = points[:, [Joint.SHOULDER, Joint.HIP, Joint.KNEE, Joint.ANKLE]]
    return np.asarray(np.linalg.norm(np.diff(chain, axis=1), axis=-1))


def estimate_stature(points: FloatArray, source: str = "") -> FloatArray:
    """Return the standing height in each frame, in the unit of `points`.

    The estimate sums segment lengths, so posture does not affect it. `source` is the
    `PoseTrack.source` that selects the body proportions.
    """
    segment_sums = compute_segment_lengths(points).sum(axis=1).mean(axis=-1)
    is_blazepose = source.startswith("blazepose")
    fraction = _BLAZEPOSE_SEGMENT_SUM_PER_STATURE if is_blazepose else _SEGMENT_SUM_PER_STATURE
    return np.asarray(segment_sums / fraction)


def compute_shoulder_width_ratio(points: FloatArray) -> FloatArray:
    """Return each frame's shoulder width over trunk length, which is largest in a frontal view."""
    trunks = compute_midpoint(points, Joint.SHOULDER) - compute_midpoint(points, Joint.HIP)
    trunk_lengths = np.linalg.norm(trunks, axis=-1)
    widths = np.abs(points[:, Joint.SHOULDER, 0, 0] - points[:, Joint.SHOULDER, 1, 0])
    return np.asarray(widths / np.maximum(trunk_lengths, 1e-6))


def is_upper_body_cropped(points: FloatArray, source: str) -> bool:
    """Return whether the top edge of the image cuts off the chest. `points` must have no NaN.

    The pose network then fits a complete, smaller body into the visible part, which inflates every
    distance. The sign is a body that reaches the edge and is too short for its foot length.
    """
    stature_px = np.median(estimate_stature(points, source))
    foot_lengths_px = np.linalg.norm(points[:, Joint.TOE] - points[:, Joint.HEEL], axis=-1)
    headroom = np.median(points[:, Joint.SHOULDER, :, 1]) / stature_px
    foot_length = np.percentile(foot_lengths_px, 85) / stature_px
    return any(
        0 <= headroom < max_headroom and foot_length > max_foot_length
        for max_headroom, max_foot_length in _MAX_FOOT_LENGTH_BY_HEADROOM.items()
    )
