"""Preprocessing of each network's input."""

from collections.abc import Callable

import numpy as np

from ml.classifier.features import extract_features, extract_harmonics
from ml.core.arrays import FloatArray

FEATURE_EXTRACTORS: dict[str, Callable[[FloatArray], FloatArray]] = {
    "measures": extract_features,
    "curves": extract_harmonics,
}
"""By feature network name: the function from segment angles to that network's input."""


def preprocess_images(images: FloatArray) -> FloatArray:
    """Return CNN inputs for energy `images`. The square root amplifies faint swinging limbs."""
    return to_three_channels(np.sqrt(images, dtype=np.float32))


def to_three_channels(images: FloatArray) -> FloatArray:
    return np.repeat(images[..., None], 3, axis=-1)
