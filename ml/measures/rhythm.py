"""Measures of irregular rhythm: stride time variability, pauses and turns."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtri

from ml.measures.cycle_statistics import compute_error_multiplier
from ml.measures.interval import Measure, create_symmetric_measure, estimate_mean
from ml.segmentation.cycles import GaitCycle
from ml.segmentation.episodes import Episode

MIN_VARIABILITY_STRIDES = 12
# Bounds on the standard deviation of stride time that tracking noise alone causes.
_MIN_STRIDE_NOISE_S = 0.008
_MAX_STRIDE_NOISE_S = 0.03
_TAIL_PROBABILITIES = [0.025, 0.975]
_PAUSE_ERROR_S = 0.4


def compute_variability_measures(cycles: Sequence[GaitCycle]) -> dict[str, Measure]:
    """Return stride time's coefficient of variation, less tracking noise, given enough `cycles`.

    The interval is the chi-squared interval of the variance.
    """
    if len(cycles) < MIN_VARIABILITY_STRIDES:
        return {}
    stride_times_s = [cycle.duration_s for cycle in cycles]
    # Left and right strides overlap, so three are about as informative as two independent ones.
    degrees_of_freedom = 2 * (len(cycles) - 1) / 3
    # These arrays are ordered as a Measure: value, low, high.
    chi_squares = np.append(degrees_of_freedom, chdtri(degrees_of_freedom, _TAIL_PROBABILITIES))
    variances = np.var(stride_times_s, ddof=1) * degrees_of_freedom / chi_squares
    max_noise_s = _MAX_STRIDE_NOISE_S * compute_error_multiplier(cycles)
    noise_sds_s = [(_MIN_STRIDE_NOISE_S + max_noise_s) / 2, max_noise_s, _MIN_STRIDE_NOISE_S]
    corrected_sds_s = np.sqrt((variances - np.square(noise_sds_s)).clip(0))
    variation_pct = 100 * corrected_sds_s / np.mean(stride_times_s)
    return {"stride_time_variability_pct": Measure(*variation_pct.tolist())}


def compute_episode_measures(episodes: Sequence[Episode], step_time_s: float) -> dict[str, Measure]:
    """Return the total pause time and the mean turn time, each only if it occurs in `episodes`."""
    pauses_s = [episode.duration_s for episode in episodes if episode.kind == "pause"]
    turns_s = [episode.duration_s for episode in episodes if episode.kind == "turn"]
    measures = {}
    if pauses_s:
        margin = _PAUSE_ERROR_S * np.sqrt(len(pauses_s))
        measures["pause_time_s"] = create_symmetric_measure(sum(pauses_s), margin)
    if turns_s:
        # At each end of a turn, one step may belong to either the turn or the straight walk.
        measures["turn_time_s"] = estimate_mean(
            turns_s, prior_sd=step_time_s / 2, method_error=step_time_s
        )
    return {key: measure.clip_below(0) for key, measure in measures.items()}
