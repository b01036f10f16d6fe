"""Decide when, and on which part of the frame, to run the person detector."""

from collections.abc import Sequence

import cv2
import numpy as np

from ml.core.arrays import UInt8Array
from ml.pose.network import Region
from ml.video.decode import Frame

# The minimum interval between detections while at least one person is tracked.
_MIN_INTERVAL_S = 0.15
_STATIC_SCENE_INTERVAL_S = 0.6
_THUMBNAIL_STRIDE_PX = 8
# The scene is static unless over this fraction of the thumbnail's pixels change by this much.
_MAX_STATIC_CHANGED_FRACTION = 0.001
_INTENSITY_CHANGE_THRESHOLD = 20
# The extent of a tracked person's limbs to either side, as a fraction of their region's size.
_LIMB_EXTENT_FRACTION = 0.25


class DetectionScheduler:
    """A round-robin over the search regions, throttled by frame differencing in a static scene."""

    def __init__(self) -> None:
        self._detection_count = 0
        self._detections_since_change = 0
        self._last_detection_s = -np.inf
        self._last_thumbnail: UInt8Array | None = None
        self._last_tracked_regions: Sequence[Region] = ()

    def select_region(self, frame: Frame, tracked_regions: Sequence[Region]) -> Region | None:
        """Return the region of `frame` to run the detector on, or None to skip this frame."""
        elapsed_s = frame.time_s - self._last_detection_s
        if tracked_regions and elapsed_s < _MIN_INTERVAL_S:
            return None
        search_regions = get_search_regions(frame.rgb)
        thumbnail = frame.rgb[::_THUMBNAIL_STRIDE_PX, ::_THUMBNAIL_STRIDE_PX, 1].copy()
        has_count_changed = len(tracked_regions) != len(self._last_tracked_regions)
        if has_count_changed or self._has_scene_changed(thumbnail, tracked_regions):
            self._detections_since_change = 0
        # Search every region once after a change, since a person may have entered and stopped.
        is_sweep_complete = self._detections_since_change >= len(search_regions)
        if is_sweep_complete and elapsed_s < _STATIC_SCENE_INTERVAL_S:
            return None
        self._detection_count += 1
        self._detections_since_change += 1
        self._last_detection_s = frame.time_s
        self._last_thumbnail = thumbnail
        self._last_tracked_regions = tracked_regions
        return search_regions[(self._detection_count - 1) % len(search_regions)]

    def _has_scene_changed(self, thumbnail: UInt8Array, tracked_regions: Sequence[Region]) -> bool:
        """Compare `thumbnail` with that of the last detection, ignoring tracked people."""
        if self._last_thumbnail is None:
            return True
        is_changed = cv2.absdiff(thumbnail, self._last_thumbnail) > _INTENSITY_CHANGE_THRESHOLD
        xs_px = np.arange(thumbnail.shape[1]) * _THUMBNAIL_STRIDE_PX
        for region in (*tracked_regions, *self._last_tracked_regions):
            is_changed[:, abs(xs_px - region.x) < _LIMB_EXTENT_FRACTION * region.size] = False
        return bool(is_changed.mean() > _MAX_STATIC_CHANGED_FRACTION)


def get_search_regions(rgb: UInt8Array) -> list[Region]:
    """Return the whole image, then a square at each end, since the detector misses small people."""
    height, width = rgb.shape[:2]
    short_side = min(width, height)
    return [
        Region(width / 2, height / 2, max(width, height)),
        Region(short_side / 2, short_side / 2, short_side),
        Region(width - short_side / 2, height - short_side / 2, short_side),
    ]
