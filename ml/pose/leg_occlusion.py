"""Correct poses in which the network assigns another person's leg to the tracked person.

This happens where an assistant's legs overlap the patient's. A shank whose color is an outlier for
the track triggers a second inference, on an image in which legs of other colors are painted out.
"""

from collections import deque

import cv2
import numpy as np

from ml.core.arrays import FloatArray, UInt8Array
from ml.pose.appearance import compute_color_distance, convert_to_lab
from ml.pose.network import Pose, PoseNetwork, Region
from ml.pose.skeleton import Joint

_HISTORY_FRAME_COUNT = 60
_WARM_UP_FRAME_COUNT = 6
_RETRIES_BEFORE_BACKOFF = 12
_BACKOFF_INTERVAL_FRAMES = 4
# Thresholds on `compute_color_distance` from the track's median shank color.
_OUTLIER_COLOR_DISTANCE = 1.1
_MATCHING_COLOR_DISTANCE = 0.8
# An outlier color in a larger fraction of the frames is the person's own, such as a brace or cast.
_MAX_OUTLIER_FRACTION = 0.55
# How far a foot extends from the clothing above it, as a fraction of the region's size.
_FOOT_EXTENT_FRACTION = 0.06
_DOWNSAMPLING_FACTOR = 2
# Where the shank's color is sampled, as fractions of the way from knee to ankle.
_SHANK_SAMPLE_POSITIONS = np.linspace(0.25, 0.8, 8)[:, None, None]


class LegOcclusionFilter:
    """A wrapper of pose estimation that keeps one tracked person's history of shank colors."""

    def __init__(self) -> None:
        self._shank_color_history: deque[FloatArray] = deque(maxlen=_HISTORY_FRAME_COUNT)
        self._uncorrected_outlier_count = 0

    def estimate_pose(
        self,
        rgb: UInt8Array,
        region: Region,
        network: PoseNetwork,
        previous_pose: Pose | None = None,
    ) -> Pose | None:
        """Run `network` on `region`, and retry if a shank seems to belong to another person."""
        if (pose := network.estimate_pose(rgb, region, previous_pose)) is None:
            return None
        self._shank_color_history.append(_sample_shank_colors(rgb, pose))
        shank_colors = np.array(self._shank_color_history)
        reference_color = _compute_median(shank_colors.reshape(-1, 3))
        distances = compute_color_distance(shank_colors, reference_color)
        is_outlier = distances.max(axis=1) > _OUTLIER_COLOR_DISTANCE
        if (
            is_outlier[-1]
            and len(is_outlier) > _WARM_UP_FRAME_COUNT
            and is_outlier.mean() < _MAX_OUTLIER_FRACTION
        ):
            self._uncorrected_outlier_count += 1
            # A leg in shadow is an outlier in every frame, so back off while retries fail.
            if (
                self._uncorrected_outlier_count <= _RETRIES_BEFORE_BACKOFF
                or self._uncorrected_outlier_count % _BACKOFF_INTERVAL_FRAMES == 0
            ):
                masked_rgb = _mask_other_legs(reference_color, rgb, region)
                retry_pose = network.estimate_pose(masked_rgb, region, previous_pose)
                if retry_pose and _is_corrected(pose, retry_pose, region, rgb, reference_color):
                    self._uncorrected_outlier_count = 0
                    return retry_pose
        return pose


def _is_corrected(
    pose: Pose, retry_pose: Pose, region: Region, rgb: UInt8Array, reference_color: FloatArray
) -> bool:
    """Return whether `retry_pose` found a different leg, and both shanks match `reference_color`.

    This rejects a retry that finds the same legs again, or puts both on the better lit one.
    """
    ankle_xs = np.sort(pose.points[Joint.ANKLE, :, 0])
    retry_ankle_xs = np.sort(retry_pose.points[Joint.ANKLE, :, 0])
    displacement_px = abs(retry_ankle_xs - ankle_xs).max()
    separation_px = np.linalg.norm(np.diff(retry_pose.points[Joint.ANKLE], axis=0))
    if not min(displacement_px, 2 * separation_px) > _FOOT_EXTENT_FRACTION * region.size:
        return False
    distances = compute_color_distance(_sample_shank_colors(rgb, retry_pose), reference_color)
    return bool(distances.max() < _OUTLIER_COLOR_DISTANCE)


def _sample_shank_colors(rgb: UInt8Array, pose: Pose) -> FloatArray:
    """Return the median color along each shank, [side, (L, a, b)]."""
    knees, ankles = pose.points[[Joint.KNEE, Joint.ANKLE]]
    positions = (knees + _SHANK_SAMPLE_POSITIONS * (ankles - knees)).astype(int)
    columns, rows = np.moveaxis(positions.clip(0, np.subtract(rgb.shape[1::-1], 1)), -1, 0)
    return _compute_median(convert_to_lab(rgb[rows, columns]))


def _compute_median(rows: FloatArray) -> FloatArray:
    """Return the median of an even number of `rows`. On so few, `np.median` is 10 times slower."""
    sorted_rows = np.sort(rows, axis=0)
    middle = len(rows) // 2
    return np.asarray((sorted_rows[middle - 1] + sorted_rows[middle]) / 2)


def _mask_other_legs(reference_color: FloatArray, rgb: UInt8Array, region: Region) -> UInt8Array:
    """Return a copy of `rgb` in which only legs of `reference_color` remain below the waist.

    All other pixels there take the median color of their row, which approximates the background.
    """
    left, right = (max(0, round(region.x + offset * region.size)) for offset in (-0.5, 0.5))
    top, bottom = (max(0, round(region.y + offset * region.size)) for offset in (-0.1, 0.5))
    masked_rgb = rgb.copy()
    lower_body = masked_rgb[top:bottom, left:right]
    if lower_body.size:
        thumbnail = np.ascontiguousarray(lower_body[::_DOWNSAMPLING_FACTOR, ::_DOWNSAMPLING_FACTOR])
        distances = compute_color_distance(convert_to_lab(thumbnail), reference_color)
        color_mask = (distances < _MATCHING_COLOR_DISTANCE).astype(np.uint8)
        extent = max(1, round(_FOOT_EXTENT_FRACTION * region.size / _DOWNSAMPLING_FACTOR))
        leg_mask = cv2.dilate(cv2.medianBlur(color_mask, 3), np.ones((2 * extent, extent)))
        size = lower_body.shape[1::-1]
        row_colors = np.median(thumbnail[:, ::2], axis=1, keepdims=True).astype(np.uint8)
        background = cv2.resize(row_colors, size, interpolation=cv2.INTER_NEAREST)
        background_mask = cv2.resize(1 - leg_mask, size, interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(background, background_mask, lower_body)
    return masked_rgb
