"""The gait energy image (GEI): the mean of the normalized silhouettes over the gait cycles."""

from collections.abc import Sequence

import numpy as np

from ml.core.arrays import FloatArray
from ml.pose.silhouette import IMAGE_SIZE_PX
from ml.segmentation.cycles import GaitCycle


def compute_gei(cycles: Sequence[GaitCycle]) -> FloatArray | None:
    """Return the GEI with all `cycles` weighted equally, or None if they have no silhouettes."""
    image_sum = np.zeros((IMAGE_SIZE_PX, IMAGE_SIZE_PX))
    cycle_count = 0
    for cycle in cycles:
        track = cycle.walk_pass.track
        start, stop = np.searchsorted(track.silhouette_times_s, (cycle.start_s, cycle.end_s))
        if stop > start:
            silhouettes = np.unpackbits(track.silhouettes[start:stop], axis=-1)
            # A direction of -1 flips the image to face right.
            image_sum += silhouettes.mean(axis=0)[:, :: cycle.walk_pass.direction]
            cycle_count += 1
    return np.asarray(image_sum / cycle_count, dtype=np.float32) if cycle_count else None
