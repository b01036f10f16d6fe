"""Select the cycles of steady-state gait, over which the measures are averaged."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median_low

import numpy as np

from ml.pose.skeleton import Side
from ml.segmentation.cycles import GaitCycle
from ml.segmentation.steps import select_typical_steps
from ml.segmentation.tracking_quality import MAX_RELIABLE_NOISE

MAX_NOISE = 3.5
MAX_HEADING_RAD = np.radians(42)
_MIN_STRIDE_LENGTH_STATURES = 0.05
# A fraction of the median cycle duration.
_DURATION_TOLERANCE = 0.2


def select_steady_cycles(cycles: Sequence[GaitCycle]) -> list[GaitCycle]:
    """Return the steady-state `cycles` in time order: at least one for each side, or else none.

    Unreliably tracked and atypical cycles are included only if a side would otherwise have none.
    """
    usable_cycles = [
        cycle
        for cycle in cycles
        if cycle.quality.noise < MAX_NOISE
        and cycle.heading_rad < MAX_HEADING_RAD
        and cycle.length_statures > _MIN_STRIDE_LENGTH_STATURES
    ]
    low_noise_cycles = [
        cycle for cycle in usable_cycles if cycle.quality.noise < MAX_RELIABLE_NOISE
    ]
    # Steps that shorten in mid-bout, as before a freeze, are part of the gait. There, only the
    # duration has to be typical.
    typical_start_times_s = {
        cycle.start_s
        for cycle in (
            *_filter_by_typical_steps(low_noise_cycles),
            *_filter_by_duration(_select_mid_bout_cycles(low_noise_cycles)),
        )
    }
    typical_cycles = [cycle for cycle in low_noise_cycles if cycle.start_s in typical_start_times_s]
    reliable_cycles = [cycle for cycle in typical_cycles if cycle.quality.is_reliable]
    # The fallbacks give a highly irregular gait a result too, which then reflects its variability.
    for subset in (
        reliable_cycles,
        typical_cycles,
        _filter_by_duration(low_noise_cycles),
        _filter_by_typical_steps(usable_cycles),
    ):
        if {cycle.side for cycle in subset} == set(Side):
            return sorted(subset, key=lambda cycle: cycle.start_s)
    return []


def select_variability_cycles(
    steady_cycles: Sequence[GaitCycle], cycles: Sequence[GaitCycle]
) -> list[GaitCycle]:
    """Return `steady_cycles`, and all reliable `cycles` between two of them in the same pass."""
    start_times_by_pass = defaultdict(list)
    for cycle in steady_cycles:
        start_times_by_pass[id(cycle.walk_pass)].append(cycle.start_s)
    return [
        cycle
        for cycle in cycles
        if (start_times_s := start_times_by_pass[id(cycle.walk_pass)])
        if start_times_s[0] <= cycle.start_s <= start_times_s[-1]
        if cycle.quality.is_reliable or cycle.start_s in start_times_s
    ]


def _filter_by_typical_steps(cycles: list[GaitCycle]) -> list[GaitCycle]:
    typical_steps = select_typical_steps(list({step for cycle in cycles for step in cycle.steps}))
    return [cycle for cycle in cycles if typical_steps.issuperset(cycle.steps)]


def _select_mid_bout_cycles(cycles: list[GaitCycle]) -> list[GaitCycle]:
    """Return the `cycles` that have two contiguous steps before them and two after."""
    return [
        cycle
        for previous, cycle, following in zip(cycles, cycles[2:], cycles[4:], strict=False)
        if previous.end_s == cycle.start_s and cycle.end_s == following.start_s
    ]


def _filter_by_duration(cycles: list[GaitCycle]) -> list[GaitCycle]:
    median_duration_s = median_low([cycle.duration_s for cycle in cycles] or [1])
    return [
        cycle
        for cycle in cycles
        if abs(cycle.duration_s / median_duration_s - 1) <= _DURATION_TOLERANCE
    ]
