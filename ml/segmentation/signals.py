"""Interpolation and filters for keypoint time series, which are unevenly sampled and have gaps.

In each function, `values` has the shape [frame, ...] and `times_s` gives the time of each frame.
"""

import numpy as np
from scipy import ndimage

from ml.core.arrays import FloatArray

SAMPLING_RATE_HZ = 200
_SPIKE_WINDOW_S = 0.07
_MAX_DESPIKED_FRAME_INTERVAL_S = 0.05


def resample(times_s: FloatArray, values: FloatArray, target_times_s: FloatArray) -> FloatArray:
    """Interpolate linearly at `target_times_s`, skipping NaN. An all-NaN series stays NaN."""
    series = values.reshape(len(values), -1)
    result = np.full((len(target_times_s), series.shape[1]), np.nan)
    for index, column in enumerate(series.T):
        is_finite = np.isfinite(column)
        if is_finite.any():
            result[:, index] = np.interp(target_times_s, times_s[is_finite], column[is_finite])
    return result.reshape(len(target_times_s), *values.shape[1:])


def interpolate_gaps(times_s: FloatArray, values: FloatArray, max_gap_s: float) -> FloatArray:
    """Interpolate each NaN that lies between finite values at most `max_gap_s` apart."""
    is_finite = np.isfinite(values)
    broadcast_times_s = times_s.reshape(-1, *[1] * (values.ndim - 1))
    previous_s = np.maximum.accumulate(np.where(is_finite, broadcast_times_s, -np.inf))
    next_s = np.minimum.accumulate(np.where(is_finite, broadcast_times_s, np.inf)[::-1])[::-1]
    return np.where(next_s - previous_s <= max_gap_s, resample(times_s, values, times_s), np.nan)


def apply_median_filter(times_s: FloatArray, values: FloatArray, window_s: float) -> FloatArray:
    """Return the running median of `values` over a centered window of about `window_s`."""
    frame_count = count_window_frames(times_s, window_s)
    return np.asarray(ndimage.median_filter(values, frame_count, mode="mirror", axes=(0,)))


def count_window_frames(times_s: FloatArray, window_s: float) -> int:
    """Return the odd number of frames that spans about `window_s` at the median frame rate."""
    return 2 * round(window_s / float(np.median(np.diff(times_s))) / 2) + 1


def apply_gaussian_filter(
    times_s: FloatArray, values: FloatArray, sigma_s: float
) -> tuple[FloatArray, FloatArray]:
    """Resample at `SAMPLING_RATE_HZ` and smooth with zero phase. Return the times and values."""
    uniform_times_s = np.arange(times_s[0], times_s[-1], 1 / SAMPLING_RATE_HZ)
    uniform_values = resample(times_s, values, uniform_times_s)
    sigma = sigma_s * SAMPLING_RATE_HZ
    return uniform_times_s, ndimage.gaussian_filter1d(uniform_values, sigma, axis=0, mode="nearest")


def remove_spikes(times_s: FloatArray, values: FloatArray) -> FloatArray:
    """Remove single-frame outliers, except at 20 fps or less, where a real peak lasts one frame."""
    if np.median(np.diff(times_s)) < _MAX_DESPIKED_FRAME_INTERVAL_S:
        return apply_median_filter(times_s, values, _SPIKE_WINDOW_S)
    return values
