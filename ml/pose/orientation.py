"""Detect and correct a rotation by a multiple of 90 degrees that the input does not declare."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ml.core.arrays import UInt8Array
from ml.pose.detection_scheduler import get_search_regions
from ml.pose.network import PoseNetwork
from ml.pose.skeleton import Joint
from ml.pose.track import PoseTrack
from ml.pose.tracker import refine_detection
from ml.video.decode import Frame, rotate_image

_SAMPLE_CAPACITY = 16
# Moves rotated keypoints far from the origin, so that nobody seems cropped by the top edge.
_KEYPOINT_OFFSET_PX = 10**4


class FrameSampler:
    """A bounded, evenly spaced sample of the images in a frame stream of unknown length."""

    def __init__(self) -> None:
        self.images: list[UInt8Array] = []

    def sample_frames(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        """Yield `frames` unchanged and fill `images`, doubling the stride whenever it is full."""
        stride = 1
        for index, frame in enumerate(frames):
            if index % stride == 0:
                self.images.append(frame.rgb)
            if len(self.images) == _SAMPLE_CAPACITY:
                self.images = self.images[::2]
                stride *= 2
            yield frame


def detect_quarter_turns(images: Sequence[UInt8Array], network: PoseNetwork) -> int:
    """Return the counterclockwise quarter turns at which most `images` show an upright person."""
    upright_counts = [0] * 4
    for quarter_turns in range(4):
        upright_counts[quarter_turns] = sum(
            _has_upright_person(rotate_image(rgb, quarter_turns), network) for rgb in images
        )
        if upright_counts[0] > len(images) / 2:
            break
    return int(np.argmax(upright_counts))


def rotate_tracks_upright(tracks: tuple[PoseTrack, ...]) -> tuple[PoseTrack, ...]:
    """Rotate `tracks` by quarter turns so that their mean hip-to-shoulder vector points up."""
    trunks = [track.points[:, Joint.SHOULDER] - track.points[:, Joint.HIP] for track in tracks]
    right, down = sum((np.nansum(trunk, axis=(0, 1)) for trunk in trunks), np.zeros(2))
    quarter_turns = round(np.arctan2(right, -down) / (np.pi / 2)) % 4 if right or down else 0
    if quarter_turns == 0:
        return tracks
    rotation = np.linalg.matrix_power([[0, -1], [1, 0]], quarter_turns)
    return tuple(
        replace(
            track, points=track.points @ rotation + _KEYPOINT_OFFSET_PX, quarter_turns=quarter_turns
        )
        for track in tracks
    )


def _has_upright_person(rgb: UInt8Array, network: PoseNetwork) -> bool:
    for search_region in get_search_regions(rgb):
        for region in network.detect_people(rgb, search_region)[:1]:
            if pose := refine_detection(rgb, region, network):
                right, down = np.diff(pose.points[[Joint.SHOULDER, Joint.ANKLE]].mean(1), axis=0)[0]
                if down > 2 * abs(right):
                    return True
    return False
