"""Normalize the size, position and intensity of an energy image from any source."""

import cv2
import numpy as np

from ml.core.arrays import FloatArray
from ml.pose.silhouette import IMAGE_SIZE_PX

# Fractions of the maximum intensity. Anything below the first is JPEG noise.
_NOISE_THRESHOLD = 0.03
_BODY_THRESHOLD = 0.15
# The figure is padded to a square, so memory grows with the square of its height.
_MAX_FIGURE_HEIGHT_PX = 1024


def align_energy_image(image: FloatArray) -> FloatArray:
    """Return an `IMAGE_SIZE_PX` square that the figure fills vertically, centered on its top half.

    Intensities are divided by their maximum.
    """
    image = image / image.max()
    image[image < _NOISE_THRESHOLD] = 0
    rows = np.flatnonzero(image.max(axis=1) > _BODY_THRESHOLD)
    figure = image[rows[0] : rows[-1] + 1]
    if len(figure) > _MAX_FIGURE_HEIGHT_PX:
        width_px = max(1, round(figure.shape[1] * _MAX_FIGURE_HEIGHT_PX / len(figure)))
        size = (width_px, _MAX_FIGURE_HEIGHT_PX)
        figure = np.asarray(cv2.resize(figure, size, interpolation=cv2.INTER_AREA), np.float32)
    column_sums = figure[: (len(figure) + 1) // 2].sum(axis=0)
    center_x = np.average(np.arange(len(column_sums)), weights=column_sums)
    translation = np.array([[1, 0, (len(figure) - 1) / 2 - center_x], [0, 1, 0]])
    square = cv2.warpAffine(figure, translation, (len(figure),) * 2)
    return resize_square(np.asarray(square, np.float32), IMAGE_SIZE_PX)


def resize_square(image: FloatArray, side_px: int) -> FloatArray:
    """Resize `image` to `side_px` by `side_px`: by area averaging if it shrinks, else linearly."""
    interpolation = cv2.INTER_AREA if len(image) > side_px else cv2.INTER_LINEAR
    resized = cv2.resize(image, (side_px, side_px), interpolation=interpolation)
    return np.asarray(resized, dtype=np.float32)
