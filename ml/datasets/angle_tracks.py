"""Convert joint angles into a side-view pose track of a body with standard proportions."""

import numpy as np

from ml.core.arrays import FloatArray
from ml.pose.track import PoseTrack
from ml.segmentation.kinematics import FLAT_FOOT_DEG, compute_joint_positions

_STATURE_PX = 600


def build_track_from_angles(
    times_s: FloatArray,
    *,
    trunk: FloatArray,
    upper_arm: FloatArray,
    elbow: FloatArray,
    thigh: FloatArray,
    knee: FloatArray,
    ankle: FloatArray,
) -> PoseTrack:
    """Build a track from angles in degrees, as [frame, (left, right)]; `trunk` has one column."""
    shank = thigh - knee
    foot = shank + ankle + FLAT_FOOT_DEG
    segments = np.broadcast_arrays(trunk, upper_arm, upper_arm + elbow, thigh, shank, foot)
    points = compute_joint_positions(np.stack(segments, axis=1))
    points[..., 1] -= np.nanmin(points[..., 1], axis=(1, 2), keepdims=True)
    return PoseTrack("angles", times_s, points * (_STATURE_PX, -_STATURE_PX))
