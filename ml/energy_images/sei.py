"""The skeleton energy image (SEI): the mean of the skeletons rendered over one gait cycle.

It differs from Albuquerque et al. 2021 in order to be invariant to the camera, the body and the
pose source. Segments have fixed lengths. The head is collinear with the trunk. Only the near arm is
drawn, since the far arm is mostly occluded. Every cycle gives the same number of skeletons, so
gait speed and frame rate have no effect.

The `angles` of a cycle are its segment angles in degrees, [phase, segment, (near side, far side)].
"""

import cv2
import numpy as np

from ml.core.arrays import FloatArray
from ml.pose.silhouette import IMAGE_SIZE_PX
from ml.segmentation.kinematics import Segment, compute_segment_direction, impute_foot_angles

# Indexed by `Segment`.
_SEGMENT_LENGTHS_PX = np.array([60, 38, 34, 51, 51, 24])
_NECK_TO_HEAD_PX = 20
_GROUND_ROW = IMAGE_SIZE_PX - 8
_LINE_WIDTH_PX = 3
_SUBPIXEL_BITS = 4


def compute_sei(angles: FloatArray) -> FloatArray:
    """Return the SEI for the `angles` of one cycle, [row, column]."""
    return _render_mean_image(_compute_polylines(angles))


def compute_cycle_seis(cycle_angles: FloatArray) -> FloatArray:
    """Return [cycle, row, column], for `cycle_angles` of shape [cycle, phase, segment, side]."""
    return np.array([compute_sei(angles) for angles in cycle_angles])


def compute_region_seis(angles: FloatArray) -> dict[str, FloatArray]:
    """Return a separate SEI for each body region: trunk, arm, thighs, shanks and feet."""
    trunk, arm, *legs = _compute_polylines(angles)
    polylines_by_region = {"trunk": [trunk], "arm": [arm]}
    for index, name in enumerate(("thighs", "shanks", "feet")):
        polylines_by_region[name] = [leg[:, index : index + 2] for leg in legs]
    return {name: _render_mean_image(polylines) for name, polylines in polylines_by_region.items()}


def _compute_polylines(angles: FloatArray) -> list[FloatArray]:
    """Return [skeleton, vertex, (column, row)] for the trunk, the near arm and each leg.

    Every second phase gives a skeleton, whose lowest leg vertex is on `_GROUND_ROW`.
    """
    directions = compute_segment_direction(impute_foot_angles(angles[::2]))
    vectors = directions * _SEGMENT_LENGTHS_PX[:, None, None]
    neck = vectors[:, Segment.TRUNK, 0] * (1, -1)
    head = neck * (1 + _NECK_TO_HEAD_PX / _SEGMENT_LENGTHS_PX[Segment.TRUNK])
    hip = np.zeros_like(neck)
    elbow = neck + vectors[:, Segment.UPPER_ARM, 0]
    legs = np.cumsum(vectors[:, Segment.THIGH :], axis=1)
    polylines = [
        np.stack([hip, head], axis=1),
        np.stack([neck, elbow, elbow + vectors[:, Segment.FOREARM, 0]], axis=1),
        *(np.concatenate([hip[:, None], legs[:, :, side]], axis=1) for side in (0, 1)),
    ]
    origin = np.column_stack(
        [hip[:, 0] + IMAGE_SIZE_PX / 2, _GROUND_ROW + legs[..., 1].min(axis=(1, 2))]
    )
    return [origin[:, None] + polyline * (1, -1) for polyline in polylines]


def _render_mean_image(polylines: list[FloatArray]) -> FloatArray:
    """Draw each skeleton and return the mean. A polyline with any NaN is omitted from all."""
    fixed_point_polylines = [
        (polyline * 2**_SUBPIXEL_BITS).astype(np.int32)
        for polyline in polylines
        if np.isfinite(polyline).all()
    ]
    image_sum = np.zeros((IMAGE_SIZE_PX, IMAGE_SIZE_PX), np.float32)
    for skeleton in zip(*fixed_point_polylines, strict=True):
        canvas = np.zeros((IMAGE_SIZE_PX, IMAGE_SIZE_PX), np.uint8)
        cv2.polylines(canvas, skeleton, False, (255,), _LINE_WIDTH_PX, cv2.LINE_AA, _SUBPIXEL_BITS)
        cv2.accumulate(canvas, image_sum)
    return image_sum / np.float32(255 * len(polylines[0]))
