"""The interface between the tracker and a pose network, which makes the network replaceable."""

from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from ml.core.arrays import FloatArray, UInt8Array


@dataclass(frozen=True)
class Region:
    """An axis-aligned square region of interest: its center and side length, in image pixels."""

    x: float
    y: float
    size: float

    def get_crop_transform(self, side_px: int) -> FloatArray:
        """Return the 2 x 3 affine transform from a crop of width `side_px` to the image."""
        scale = self.size / side_px
        half_size = self.size / 2
        return np.array([[scale, 0, self.x - half_size], [0, scale, self.y - half_size]])

    def crop(self, rgb: UInt8Array, side_px: int) -> UInt8Array:
        """Return this region of `rgb`, resized to `side_px` and padded with black."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        transform = self.get_crop_transform(side_px)
        crop = cv2.warpAffine(rgb, transform, (side_px, side_px), flags=flags)
        return np.asarray(crop, dtype=np.uint8)

    def is_near(self, other: Region, *, tolerance: float) -> bool:
        """Return whether the centers are closer than `tolerance` times the size of `other`."""
        return bool(np.hypot(self.x - other.x, self.y - other.y) < tolerance * other.size)


@dataclass(frozen=True)
class Pose:
    """The pose network's output for one person in one frame."""

    points: FloatArray
    """Keypoints, [joint, side, (x, y)] in image pixels."""
    mask: FloatArray
    """Segmentation logits over the input region, [row, column]. Positive on the person."""
    region: Region
    """The input region for this person in the next frame."""
    headroom_px: float = 0
    """How far the top of `region` was extended to contain the whole mask."""


class PoseNetwork(Protocol):
    version: str

    def detect_people(self, rgb: UInt8Array, search_region: Region) -> list[Region]:
        """Return a region for each person in `search_region`, by descending confidence."""

    def estimate_pose(
        self, rgb: UInt8Array, region: Region, previous_pose: Pose | None = None
    ) -> Pose | None:
        """Return the pose in `region`, or None. It may reuse the mask of `previous_pose`."""
