"""Extract silhouettes from video of a colored screen by chroma keying (Albuquerque et al. 2021)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy import ndimage

from ml.core.arrays import BoolArray, IndexArray, UInt8Array

# In OpenCV, hue has a period of 180, and saturation and value range up to 255.
_HUE_PERIOD = 180
_INITIAL_HUE_TOLERANCE = 15
_HUE_TOLERANCE_MARGIN = 6
_MIN_SATURATION_AND_VALUE = 60
_MIN_SCREEN_AREA_FRACTION = 0.4
# Fractions of the empty screen's 1st percentile. Shadows have the screen's hue, but are darker.
_MIN_SATURATION_FRACTION = 0.6
_MIN_VALUE_FRACTION = 0.4


@dataclass(frozen=True)
class ChromaKey:
    """The HSV range of a screen, and the part of the image that it does not cover."""

    hue: int
    hue_tolerance: float
    min_saturation: float
    min_value: float
    garbage_matte: BoolArray
    """True on the walls, lamps and floor around the screen, where keying is impossible."""

    def extract_silhouette(self, rgb: UInt8Array) -> BoolArray:
        """Return the foreground mask of `rgb`, after morphological opening and closing."""
        foreground = (~self.compute_screen_mask(rgb) & ~self.garbage_matte).astype(np.uint8)
        kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (len(rgb) // 240 | 3,) * 2)
        opened = cv2.morphologyEx(foreground, cv2.MORPH_OPEN, kernel)
        return np.asarray(cv2.morphologyEx(opened, cv2.MORPH_CLOSE, kernel) > 0)

    def compute_screen_mask(self, rgb: UInt8Array) -> BoolArray:
        """Return whether each pixel of `rgb` is in the screen's HSV range."""
        hue, saturation, value = _split_hsv(rgb)
        hue_distances = _compute_hue_distance(np.arange(256, dtype=np.uint8), self.hue)
        is_key_hue = hue_distances <= self.hue_tolerance
        return np.asarray(
            is_key_hue[hue] & (saturation >= self.min_saturation) & (value >= self.min_value)
        )


def estimate_chroma_key(images: Sequence[UInt8Array]) -> ChromaKey | None:
    """Fit a key to the per-pixel median of `images`, which should span the whole video.

    Return None if no hue covers `_MIN_SCREEN_AREA_FRACTION` of that background.
    """
    background = np.median(images, axis=0).astype(np.uint8)
    hue, saturation, value = _split_hsv(background)
    is_colored = (saturation > _MIN_SATURATION_AND_VALUE) & (value > _MIN_SATURATION_AND_VALUE)
    key_hue = int(np.bincount(hue[is_colored], minlength=1).argmax())
    is_screen = is_colored & (_compute_hue_distance(hue, key_hue) <= _INITIAL_HUE_TOLERANCE)
    if is_screen.mean() < _MIN_SCREEN_AREA_FRACTION:
        return None
    hue_distances = _compute_hue_distance(hue[is_screen], key_hue)
    key = ChromaKey(
        hue=key_hue,
        hue_tolerance=float(np.quantile(hue_distances, 0.99)) + _HUE_TOLERANCE_MARGIN,
        min_saturation=float(np.quantile(saturation[is_screen], 0.01)) * _MIN_SATURATION_FRACTION,
        min_value=float(np.quantile(value[is_screen], 0.01)) * _MIN_VALUE_FRACTION,
        garbage_matte=~is_screen,
    )
    # A person on a treadmill remains in the median, as a hole that does not reach the image edge.
    screen_area = ndimage.binary_fill_holes(key.compute_screen_mask(background))
    return replace(key, garbage_matte=ndimage.binary_dilation(~screen_area, iterations=2))


def _split_hsv(rgb: UInt8Array) -> list[UInt8Array]:
    hsv = cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)
    return [np.asarray(channel, np.uint8) for channel in cv2.split(hsv)]


def _compute_hue_distance(hues: UInt8Array, key_hue: int) -> IndexArray:
    """Return the circular distance from each of `hues` to `key_hue`."""
    half_period = _HUE_PERIOD // 2
    return np.abs((hues.astype(np.intp) - key_hue + half_period) % _HUE_PERIOD - half_period)
