"""Aggregate an attribution map by body region."""

from collections.abc import Mapping

import numpy as np

from ml.core.arrays import FloatArray
from ml.energy_images.sei import compute_region_seis

# Each region's lower edge, as a fraction of an upright figure's height from its top.
_BAND_LOWER_EDGES = {"upper_body": 0.5, "thighs": 0.72, "shanks": 0.93, "feet": 1}


def compute_skeleton_regions(segment_angles: FloatArray) -> dict[str, FloatArray]:
    """Return each body region's SEI, averaged over the cycles in `segment_angles`."""
    cycle_regions = [compute_region_seis(cycle_angles) for cycle_angles in segment_angles]
    return {
        name: np.mean([regions[name] for regions in cycle_regions], axis=0)
        for name in cycle_regions[0]
    }


def compute_band_regions(image: FloatArray) -> dict[str, FloatArray]:
    """Split an energy `image`, whose joint positions are unknown, into horizontal bands."""
    top, bottom = np.flatnonzero(image.max(axis=1) > 0.1)[[0, -1]].tolist()
    row_fractions = np.clip((np.arange(len(image)) - top) / max(1, bottom - top), 0, 1)
    band_indices = np.searchsorted(list(_BAND_LOWER_EDGES.values()), row_fractions)[:, None]
    return {name: image * (band_indices == index) for index, name in enumerate(_BAND_LOWER_EDGES)}


def compute_region_fractions(
    attribution_map: FloatArray, regions: Mapping[str, FloatArray]
) -> dict[str, float]:
    """Return each region's fraction of `attribution_map`, omitting regions that have none.

    Where regions overlap, a pixel is divided by the fraction of the cycle that each occupies it.
    """
    per_occupancy = attribution_map / np.sum(list(regions.values()), axis=0).clip(1e-6)
    totals = {name: float((region * per_occupancy).sum()) for name, region in regions.items()}
    return {name: total / (sum(totals.values()) or 1) for name, total in totals.items() if total}
