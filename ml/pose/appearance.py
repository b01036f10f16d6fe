"""Clothing colors in CIELAB: the appearance feature for person re-identification."""

import cv2
import numpy as np

from ml.core.arrays import FloatArray, UInt8Array
from ml.pose.network import Pose, Region
from ml.pose.skeleton import Joint

_CROP_SIZE_PX = 32
# The difference in (L, a, b) that counts as distance 1. Illumination changes lightness far more
# than hue.
_LAB_TOLERANCES = np.array([40, 13, 13], np.float32)


def convert_to_lab(rgb: UInt8Array) -> FloatArray:
    return np.asarray(cv2.cvtColor(rgb / np.float32(255), cv2.COLOR_RGB2LAB), np.float32)


def compute_color_distance(first: FloatArray, second: FloatArray) -> FloatArray:
    """Return the weighted Euclidean distance between colors of shape [..., (L, a, b)].

    Colors at a distance above 1 are clearly different.
    """
    return np.asarray(np.sqrt(np.square(first - second) @ _LAB_TOLERANCES**-2))


def extract_clothing_colors(rgb: UInt8Array, pose: Pose, input_region: Region) -> FloatArray:
    """Return the mean colors under the mask, [(trunk, thighs), (L, a, b)], or NaN if it is empty.

    `input_region` is the region from which `pose` was estimated, and which its mask covers.
    """
    crop = input_region.crop(rgb, _CROP_SIZE_PX)
    lab = convert_to_lab(crop)
    stride = len(pose.mask) // _CROP_SIZE_PX
    # Outside the image, the crop is padded with pure black.
    is_body = (pose.mask[::stride, ::stride] > 0) & crop.any(axis=-1)
    joint_ys_px = pose.points[[Joint.SHOULDER, Joint.HIP, Joint.KNEE], :, 1].mean(axis=1)
    relative_ys = (joint_ys_px - input_region.y) / input_region.size + 0.5
    rows = np.clip(_CROP_SIZE_PX * relative_ys, 0, None).astype(int)
    colors = np.full((2, 3), np.nan, np.float32)
    for part_index in range(2):
        band = slice(rows[part_index], rows[part_index + 1])
        if is_body[band].any():
            colors[part_index] = lab[band][is_body[band]].mean(axis=0)
    return colors
