"""The attribution maps of one prediction, and their rendering."""

from dataclasses import dataclass

import cv2
import numpy as np

from ml.core.arrays import FloatArray
from ml.energy_images.files import convert_to_uint8


@dataclass(frozen=True)
class Explanation:
    image: FloatArray
    """The energy image that the maps explain."""
    saliency: FloatArray
    grad_cam: FloatArray
    attention: dict[str, float]
    """The fraction of the total saliency in each body region."""

    def render_overlay(self, attribution_map: FloatArray) -> FloatArray:
        """Return a BGR heat map of `attribution_map`, with `image` blended over it in white."""
        value_range = max(float(np.ptp(attribution_map)), 1e-6)
        normalized = (attribution_map - attribution_map.min()) / value_range
        heat_map = cv2.applyColorMap(convert_to_uint8(normalized), cv2.COLORMAP_INFERNO) / 255
        alpha = 0.3 * np.sqrt(self.image)[..., None]
        return np.asarray(heat_map * (1 - alpha) + alpha)
