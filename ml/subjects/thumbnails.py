"""Render thumbnails of the candidates, from which the uploader identifies the patient."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from ml.core.arrays import UInt8Array
from ml.pose.network import Region
from ml.subjects.clarification import THUMBNAIL_SIZE_PX, Candidate
from ml.video.decode import Frame

_MARKER_RGB = (255, 200, 40)
# `Candidate.thumbnail_time_s` is rounded to milliseconds.
_TIME_TOLERANCE_S = 0.002


def render_candidate_thumbnails(frames: Iterable[Frame], candidates: Sequence[Candidate]) -> bytes:
    """Return a JPEG with one square thumbnail for each of `candidates`, from left to right."""
    thumbnails: dict[int, UInt8Array] = {}
    for frame in frames:
        for index, candidate in enumerate(candidates):
            is_due = frame.time_s > candidate.thumbnail_time_s - _TIME_TOLERANCE_S
            if is_due and index not in thumbnails:
                thumbnails[index] = _render_thumbnail(frame.rgb, candidate)
        if len(thumbnails) == len(candidates):
            break
    sprite_sheet = np.hstack([thumbnails[index] for index in range(len(candidates))])
    return cv2.imencode(".jpg", sprite_sheet[..., ::-1])[1].tobytes()


def _render_thumbnail(rgb: UInt8Array, candidate: Candidate) -> UInt8Array:
    """Crop `rgb`, darken it beside the bounding box, and mark the trunk in case people overlap."""
    left, top, width, height = candidate.bounding_box_px
    region = Region(left + width / 2, top + height / 2, 1.05 * height)
    thumbnail = region.crop(rgb, THUMBNAIL_SIZE_PX)
    center_x = THUMBNAIL_SIZE_PX // 2
    half_width = round(THUMBNAIL_SIZE_PX * width / region.size / 2)
    thumbnail[:, : center_x - half_width] //= 2
    thumbnail[:, center_x + half_width :] //= 2
    marker_center = (center_x, round(0.42 * THUMBNAIL_SIZE_PX))
    for radius, color in ((11, (0, 0, 0)), (8, _MARKER_RGB)):
        cv2.circle(thumbnail, marker_center, radius, color, -1, cv2.LINE_AA)
    return thumbnail
