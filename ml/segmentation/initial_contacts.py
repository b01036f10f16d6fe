"""Detect initial contacts and their sides, without relying on the network's left-right labels.

The separation of the feet peaks at each initial contact. The sides usually alternate, but in a limp
or a shuffle one foot may land level with the other (step-to gait), which leaves no peak. Viterbi
decoding over the whole pass therefore assigns the sides, from the labels and from the shape of the
trough between consecutive peaks. `ml.segmentation.events` refines the approximate times.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.signal import find_peaks

from ml.core.arrays import BoolArray, FloatArray, IndexArray, find_true_runs
from ml.pose.skeleton import FOOT, Side
from ml.segmentation.laterality import decode_viterbi
from ml.segmentation.signals import SAMPLING_RATE_HZ, apply_gaussian_filter, remove_spikes

_MIN_STEP_TIME_S = 0.22
_SMOOTHING_SIGMA_S = 0.03
# Jitter alone produces a smaller separation in a standing person.
_MIN_PEAK_SEPARATION_STATURES = 0.04
# The trough fills about 22% of the interval between peaks if the feet pass each other, and about
# 45% if one stops beside the other.
_STEP_TO_TROUGH_FRACTION = 0.42
_EXTRA_STRIDE_TIME_S_PER_STATURE = 1.0
_PROHIBITIVE_COST = 100


@dataclass(frozen=True)
class InitialContact:
    side: Side
    time_s: float


def detect_initial_contacts(
    times_s: FloatArray, points: FloatArray, observed_times_s: FloatArray
) -> list[InitialContact]:
    """Return the contacts at which a foot lands ahead of the other, or [] if fewer than two.

    `points` is as `WalkingPass.points`. Its left-right labels are used only at `observed_times_s`,
    since the other frames are extrapolated.
    """
    foot_xs = points[:, FOOT, :, 0].mean(axis=1)
    raw_leads = foot_xs[:, 0] - foot_xs[:, 1]
    signals = np.column_stack(
        [remove_spikes(times_s, abs(raw_leads)), raw_leads * np.isin(times_s, observed_times_s)]
    )
    uniform_times_s, smoothed = apply_gaussian_filter(times_s, signals, _SMOOTHING_SIGMA_S)
    separations, left_leads = smoothed.T
    min_distance = _MIN_STEP_TIME_S * SAMPLING_RATE_HZ
    peaks = _find_separation_peaks(separations, min_distance)
    if len(peaks) > 3:
        # A momentary collapse of both legs to their midpoint splits a peak in two.
        min_distance = max(min_distance, 0.45 * float(np.median(np.diff(peaks))))
        peaks = _find_separation_peaks(separations, min_distance)
    if len(peaks) < 2:
        return []
    return [
        InitialContact(Side.RIGHT if is_right else Side.LEFT, float(uniform_times_s[peak]))
        for is_right, peak in zip(_decode_sides(separations, left_leads, peaks), peaks, strict=True)
    ]


def _decode_sides(separations: FloatArray, left_leads: FloatArray, peaks: IndexArray) -> BoolArray:
    """Return for each of `peaks` whether the right foot leads.

    `left_leads` is the distance by which the foot that is labeled left is ahead, in statures.
    """
    intervals = np.diff(peaks)
    trough_fractions = np.array(
        [_compute_trough_fraction(separations[start:stop]) for start, stop in pairwise(peaks)]
    )
    # The cost of the same foot leading at two consecutive peaks.
    repeat_costs = 10 * (_STEP_TO_TROUGH_FRACTION - trough_fractions)
    # After a pause or a missed step, either foot may lead.
    repeat_costs[intervals > 1.6 * np.median(intervals)] = 0
    # A repeat takes the time of two steps, and more if they are long.
    min_stride_times_s = (
        2 * _MIN_STEP_TIME_S + _EXTRA_STRIDE_TIME_S_PER_STATURE * separations[peaks[1:]]
    )
    repeat_costs[intervals / SAMPLING_RATE_HZ < min_stride_times_s] = _PROHIBITIVE_COST
    right_costs = 2 * left_leads[peaks] / separations[peaks]
    is_alternating = np.diff(decode_viterbi(right_costs, -repeat_costs))
    if is_alternating.mean() > 0.5:
        # The step time is now known, and an interval of about one step cannot be a repeat.
        repeat_costs[intervals < 1.35 * np.median(intervals[is_alternating])] = _PROHIBITIVE_COST
    return decode_viterbi(right_costs, -repeat_costs)


def _find_separation_peaks(separations: FloatArray, min_distance: float) -> IndexArray:
    """Return the indices of prominent peaks that are at least `min_distance` samples apart."""
    min_height = max(_MIN_PEAK_SEPARATION_STATURES, 0.3 * float(np.percentile(separations, 95)))
    # Zero padding gives a peak near either end its full prominence. The intersection with the
    # unpadded signal's peaks still requires it to be a turning point.
    padded = np.pad(separations, 1)
    peaks, properties = find_peaks(padded, height=min_height, prominence=0, distance=min_distance)
    is_prominent = properties["prominences"] > 0.33 * properties["peak_heights"]
    turning_points = find_peaks(separations, prominence=min_height / 8)[0]
    return np.intersect1d(peaks[is_prominent] - 1, turning_points)


def _compute_trough_fraction(separations: FloatArray) -> float:
    """Return the fraction of `separations`, from one peak to the next, that is near the minimum.

    Only the longest contiguous run counts, so that a few frames of collapsed legs add nothing.
    """
    minimum = separations.min()
    is_trough = separations - minimum <= 0.35 * (min(separations[0], separations[-1]) - minimum)
    return float(max(run.stop - run.start for run in find_true_runs(is_trough)) / len(separations))
