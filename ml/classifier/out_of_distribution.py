"""Out-of-distribution (OOD) detection, by distance to the nearest training prototype.

A network predicts a class for any input, often confidently, so its output cannot serve for this.
"""

from dataclasses import dataclass

import numpy as np

from ml.core.arrays import FloatArray
from ml.segmentation.kinematics import Segment

_CELL_SIZE_PX = 8


@dataclass(frozen=True)
class OutOfDistributionDetector:
    prototypes: FloatArray
    """[prototype, feature]: the cluster centers of the training examples' descriptors."""
    threshold: float
    """The largest RMS distance to a prototype that is in distribution."""

    def compute_ood_score(self, descriptors: FloatArray) -> FloatArray:
        """Return each row's RMS distance to the nearest prototype, divided by `threshold`."""
        descriptor_norms = np.square(descriptors).sum(axis=1)
        prototype_norms = np.square(self.prototypes).sum(axis=1)
        squared_distances = (
            descriptor_norms[:, None] + prototype_norms - 2 * descriptors @ self.prototypes.T
        )
        mean_squares = squared_distances.min(axis=1).clip(0) / descriptors.shape[1]
        return np.asarray(np.sqrt(mean_squares) / self.threshold)


def compute_angle_descriptors(segment_angles: FloatArray) -> FloatArray:
    """Return [cycle, feature]: the trunk and leg angles at every fourth phase.

    Arms are excluded because they vary freely, and feet because they are not always visible.
    """
    subsampled = segment_angles[:, ::4, [Segment.TRUNK, Segment.THIGH, Segment.SHANK]]
    return subsampled.reshape(len(segment_angles), -1)


def compute_image_descriptors(images: FloatArray) -> FloatArray:
    """Return [image, feature]: the square root of the average-pooled `images`."""
    image_count = len(images)
    grid_size = images.shape[1] // _CELL_SIZE_PX
    cells = images.reshape(image_count, grid_size, _CELL_SIZE_PX, grid_size, _CELL_SIZE_PX)
    return np.asarray(np.sqrt(cells.mean(axis=(2, 4))).reshape(image_count, -1))
