"""Paper B's image augmentation. The paper gives no magnitudes, so these are this project's."""

import cv2
import numpy as np
from numpy.random import Generator

from ml.core.arrays import FloatArray

_MAX_ROTATION_DEG = 5
# Fractions of the image size.
_MAX_ZOOM = 0.05
_MAX_SHIFT = 0.05


def augment_images(examples: FloatArray, rng: Generator) -> FloatArray:
    """Randomly flip, rotate, zoom and shift each example; a sequence's frames share a transform."""
    size_px = examples.shape[-1]
    center_px = (size_px - 1) / 2
    limits = (_MAX_ROTATION_DEG, _MAX_ZOOM, _MAX_SHIFT, _MAX_SHIFT)
    augmented_examples = np.empty_like(examples)
    for index, example in enumerate(examples):
        rotation_deg, zoom, x_shift, y_shift = rng.uniform(-1, 1, 4) * limits
        transform = cv2.getRotationMatrix2D((center_px, center_px), rotation_deg, 1 + zoom)
        transform[:, 2] += (x_shift * size_px, y_shift * size_px)
        column_step = rng.choice((1, -1))
        frames = example.reshape(-1, size_px, size_px)[..., ::column_step]
        warped_frames = [cv2.warpAffine(frame, transform, (size_px, size_px)) for frame in frames]
        augmented_examples[index] = np.reshape(warped_frames, example.shape)
    return augmented_examples
