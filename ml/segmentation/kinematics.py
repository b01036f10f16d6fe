"""Convert between keypoints and sagittal segment angles.

Segment angles are independent of body size and camera distance.
"""

from enum import IntEnum

import numpy as np

from ml.core.arrays import FloatArray
from ml.pose.skeleton import Joint


class Segment(IntEnum):
    """A body segment, as an index into angle arrays of shape [..., segment, side].

    Angles are in degrees from the downward vertical, positive when the distal end is forward. The
    trunk's is its forward lean from upright. A flat foot, ankle to toe, is at `FLAT_FOOT_DEG`.
    """

    TRUNK = 0
    UPPER_ARM = 1
    FOREARM = 2
    THIGH = 3
    SHANK = 4
    FOOT = 5


FLAT_FOOT_DEG = 70
ARM = slice(Segment.UPPER_ARM, Segment.THIGH)
UPPER_BODY = slice(Segment.THIGH)
# Indexed by `Segment`. The foot's length is from the sole below the ankle to the toe.
SEGMENT_LENGTHS_STATURES = np.array([0.288, 0.175, 0.146, 0.245, 0.246, 0.1])
_ANKLE_HEIGHT_STATURES = 0.03
_PROXIMAL_AND_DISTAL_JOINTS = {
    Segment.UPPER_ARM: (Joint.SHOULDER, Joint.ELBOW),
    Segment.FOREARM: (Joint.ELBOW, Joint.WRIST),
    Segment.THIGH: (Joint.HIP, Joint.KNEE),
    Segment.SHANK: (Joint.KNEE, Joint.ANKLE),
    Segment.FOOT: (Joint.ANKLE, Joint.TOE),
}


def compute_segment_angles(points: FloatArray) -> FloatArray:
    """Convert [phase, joint, side, (forward, up)] `points` to [phase, segment, side] degrees."""
    angles = np.empty((len(points), len(Segment), 2))
    trunk = (points[:, Joint.SHOULDER] - points[:, Joint.HIP]).mean(axis=1, keepdims=True)
    angles[:, Segment.TRUNK] = np.arctan2(trunk[..., 0], trunk[..., 1])
    for segment, (proximal_joint, distal_joint) in _PROXIMAL_AND_DISTAL_JOINTS.items():
        vectors = points[:, distal_joint] - points[:, proximal_joint]
        angles[:, segment] = np.arctan2(vectors[..., 0], -vectors[..., 1])
    return np.degrees(angles)


def compute_joint_positions(
    angles: FloatArray, lengths: FloatArray = SEGMENT_LENGTHS_STATURES
) -> FloatArray:
    """Apply forward kinematics to `angles`, [..., segment, side] in degrees.

    Return [..., joint, side, (forward, up)] relative to the hips, in the unit of `lengths`. This is
    the inverse of `compute_segment_angles`.
    """
    trunk, upper_arm, forearm, thigh, shank, foot = np.moveaxis(angles, -2, 0)
    foot_pitch = foot - FLAT_FOOT_DEG
    shoulder = lengths[Segment.TRUNK] * compute_segment_direction(180 - trunk)
    elbow = shoulder + lengths[Segment.UPPER_ARM] * compute_segment_direction(upper_arm)
    wrist = elbow + lengths[Segment.FOREARM] * compute_segment_direction(forearm)
    knee = lengths[Segment.THIGH] * compute_segment_direction(thigh)
    ankle = knee + lengths[Segment.SHANK] * compute_segment_direction(shank)
    sole = ankle + _ANKLE_HEIGHT_STATURES * compute_segment_direction(foot_pitch)
    sole_to_toe = lengths[Segment.FOOT] * compute_segment_direction(foot_pitch + 90)
    hip = 0 * knee
    heel = sole - sole_to_toe / 4
    toe = sole + sole_to_toe
    return np.stack([shoulder, elbow, wrist, hip, knee, ankle, heel, toe], axis=-3)


def impute_foot_angles(angles: FloatArray) -> FloatArray:
    """Return a copy of `angles` in which each NaN foot has its sole perpendicular to the shank."""
    imputed_angles = angles.copy()
    foot = imputed_angles[..., Segment.FOOT, :]
    shank = imputed_angles[..., Segment.SHANK, :]
    np.copyto(foot, shank + FLAT_FOOT_DEG, where=np.isnan(foot))
    return imputed_angles


def compute_knee_flexion(angles: FloatArray) -> FloatArray:
    """Return [..., side] in degrees, from `angles` of shape [..., segment, side]."""
    return angles[..., Segment.THIGH, :] - angles[..., Segment.SHANK, :]


def compute_segment_direction(angle_deg: FloatArray) -> FloatArray:
    """Return unit vectors, [..., (forward, up)], at `angle_deg` from the downward vertical."""
    angle_rad = np.radians(angle_deg)
    return np.stack([np.sin(angle_rad), -np.cos(angle_rad)], axis=-1)
