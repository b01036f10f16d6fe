"""Extrapolate keypoints beyond the ends of a pass and across its gaps, by template matching.

A gait event is a turning point of a signal, so its detection needs frames on both sides. Without
extrapolation, the first and last step of every pass would be lost, and a small room has few others.
"""

import numpy as np

from ml.core.arrays import FloatArray
from ml.pose.skeleton import FOOT, Joint
from ml.segmentation.passes import MAX_INTERPOLATED_GAP_S
from ml.segmentation.signals import resample

_EXTRAPOLATION_S = 0.3
# The observed frames within this time of a boundary are the template to match.
_CONTEXT_S = 0.3
_CANDIDATE_LAGS_S = np.arange(0.25, 2.6, 0.01)
# Added to the matching error to prefer the shorter of two similar lags.
_LAG_PENALTY_PER_S = 0.002


def extrapolate_keypoints(times_s: FloatArray, points: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return `times_s` and `points` with synthetic frames at both ends and in gaps, in time order.

    `points` is as `WalkingPass.points`. In synthetic frames the side axis is (leading, trailing),
    and not (left, right).
    """
    interval_s = float(np.median(np.diff(times_s)))
    offsets_s = np.arange(interval_s, _EXTRAPOLATION_S, interval_s)
    synthetic_blocks = [
        _synthesize_frames(times_s, points, times_s[0] - offsets_s, (0,)),
        _synthesize_frames(times_s, points, times_s[-1] + offsets_s, (len(times_s) - 1,)),
    ]
    for index in np.flatnonzero(np.diff(times_s) > MAX_INTERPOLATED_GAP_S):
        missing_times_s = np.arange(
            times_s[index] + interval_s, times_s[index + 1] - interval_s / 2, interval_s
        )
        synthetic_blocks.append(
            _synthesize_frames(times_s, points, missing_times_s, (int(index), int(index) + 1))
        )
    all_times_s, all_points = map(
        np.concatenate, zip((times_s, points), *synthetic_blocks, strict=True)
    )
    order = np.argsort(all_times_s)
    return all_times_s[order], all_points[order]


def _synthesize_frames(
    times_s: FloatArray,
    points: FloatArray,
    target_times_s: FloatArray,
    boundary_indices: tuple[int, ...],
) -> tuple[FloatArray, FloatArray]:
    """Return times near `target_times_s`, and keypoints copied from a step or a stride away.

    The copy is offset to be continuous with the observed frames at `boundary_indices`. It is empty
    if the pass is too short for any candidate lag.
    """
    boundary_times_s = times_s[list(boundary_indices)]
    boundary_points = points[list(boundary_indices)]
    start_s, end_s = boundary_times_s[[0, -1]]
    search_radius_s = _CANDIDATE_LAGS_S[-1] + _CONTEXT_S
    window = slice(*np.searchsorted(times_s, (start_s - search_radius_s, end_s + search_radius_s)))
    times_s = times_s[window]
    points = points[window]
    is_context = (times_s >= start_s - _CONTEXT_S) & (times_s <= end_s + _CONTEXT_S)
    required_times_s = np.concatenate([times_s[is_context], target_times_s])
    lags_s = np.concatenate([-_CANDIDATE_LAGS_S, _CANDIDATE_LAGS_S])
    lags_s = lags_s[
        (required_times_s.min() + lags_s >= times_s[0])
        & (required_times_s.max() + lags_s <= times_s[-1])
    ]
    if len(lags_s) == 0:
        return target_times_s[:0], points[:0]
    # Sorting by forward position makes the match independent of the left-right labels.
    foot_xs = np.sort(points[:, FOOT, :, 0], axis=-1)
    lagged_xs = resample(times_s, foot_xs, np.add.outer(lags_s, times_s[is_context]).ravel())
    errors = (lagged_xs.reshape(len(lags_s), -1) - foot_xs[is_context].ravel()).std(axis=1)
    lag_s = lags_s[np.argmin(errors + _LAG_PENALTY_PER_S * abs(lags_s))]

    source_indices = np.argmin(abs(times_s - (target_times_s + lag_s)[:, None]), axis=1)
    copy_times_s = times_s[source_indices] - lag_s
    lagged_boundary_points = resample(times_s, _sort_sides(points), boundary_times_s + lag_s)
    boundary_offsets = _sort_sides(boundary_points) - lagged_boundary_points
    offsets = resample(boundary_times_s, boundary_offsets, copy_times_s)
    copy_points = _sort_sides(points[source_indices]) + offsets
    unique_indices = np.unique(copy_times_s, return_index=True)[1]
    return copy_times_s[unique_indices], copy_points[unique_indices]


def _sort_sides(points: FloatArray) -> FloatArray:
    """Reorder the side axis in each frame so that the side with the leading ankle comes first."""
    is_left_trailing = points[:, Joint.ANKLE, 0, 0] < points[:, Joint.ANKLE, 1, 0]
    return np.where(is_left_trailing[:, None, None, None], points[:, :, ::-1], points)
