"""Determine the affected side of a gait type that can be unilateral."""

from collections.abc import Sequence

import numpy as np

from ml.classifier.features import extract_leg_features
from ml.classifier.segment_angles import FAR, NEAR
from ml.core.arrays import FloatArray
from ml.core.gait_type import BOTH_SIDES
from ml.pose.skeleton import Side

# By class: the discriminating leg feature, its sign (1 if it is higher in the affected leg), and
# the result if the legs are symmetric.
_LATERALITY_RULES = {"spastic": ("knee_peak", -1, None), "steppage": ("hip_peak", 1, BOTH_SIDES)}
# About the measurement error of either feature.
_MIN_ASYMMETRY_DEG = 8


def get_affected_side(
    label: str, segment_angles: FloatArray, near_sides: Sequence[Side]
) -> str | None:
    """Return a `Side`, `BOTH_SIDES`, or None if `label` has no side or the side is unclear."""
    if label not in _LATERALITY_RULES:
        return None
    feature_name, sign, symmetric_result = _LATERALITY_RULES[label]
    values = extract_leg_features(segment_angles)[feature_name]
    left_signs = np.where([side is Side.LEFT for side in near_sides], 1, -1)
    left_deficit_deg = sign * np.mean((values[:, NEAR] - values[:, FAR]) * left_signs)
    if abs(left_deficit_deg) < _MIN_ASYMMETRY_DEG:
        return symmetric_result
    return Side.LEFT if left_deficit_deg > 0 else Side.RIGHT
