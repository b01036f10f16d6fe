"""Group pose tracks by person, despite identity switches and fragmentation.

Each track is split into tracklets at every suspected identity switch. The tracklets are then
associated greedily by appearance, size and motion. A false split is harmless, because its two
tracklets are merged again.
"""

import warnings
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.signal import find_peaks

from ml.core.arrays import FloatArray
from ml.pose.anthropometry import compute_midpoint, estimate_stature
from ml.pose.appearance import compute_color_distance
from ml.pose.skeleton import Joint
from ml.pose.track import PoseTrack
from ml.segmentation.signals import apply_median_filter, count_window_frames, resample

# The window for velocity estimates, color smoothing and the spacing of splits.
_WINDOW_S = 0.4
_MIN_SIZE_RATIO = 0.8
_MIN_TRACKLET_DURATION_S = 0.3
# Nobody reverses instantly from this velocity to its opposite.
_MAX_REVERSAL_SPEED_STATURES_PER_S = 0.15
# After a longer gap the position is not predicted, and the motion cost is `_MAX_MOTION_COST`.
_MAX_PREDICTION_GAP_S = 1.0
_MAX_MOTION_COST = 2
# A person's next track may start this long before the previous one ends.
_MAX_OVERLAP_S = 0.2
_MIN_COST_MARGIN = 0.25
_TRUNK_LENGTH_STATURES = 0.3


@dataclass(frozen=True)
class PersonTracks:
    """All tracks of one person, in time order."""

    number: int
    """Counted from 1, in order of first appearance."""
    tracks: tuple[PoseTrack, ...]


@dataclass(frozen=True)
class _Tracklet:
    """A part of `parent_track` that has no suspected identity switch."""

    parent_track: PoseTrack
    frames: slice

    @cached_property
    def track(self) -> PoseTrack:
        return self.parent_track.slice_frames(self.frames)

    @cached_property
    def median_statures_px(self) -> tuple[float, float, float]:
        """The medians of all frames, the first 15 and the last 15. Every comparison reads them."""
        statures_px = estimate_statures_px(self.track)
        return (
            float(np.median(statures_px)),
            float(np.median(statures_px[:15])),
            float(np.median(statures_px[-15:])),
        )

    @cached_property
    def hip_xs_px(self) -> FloatArray:
        return compute_hip_centers_px(self.track)[:, 0]


def reidentify_tracks(tracks: tuple[PoseTrack, ...]) -> list[PersonTracks]:
    """Split `tracks` at identity switches, and group the parts by person."""
    tracklets = [
        tracklet for track in tracks if _is_usable(track) for tracklet in _split_track(track)
    ]
    groups: list[list[_Tracklet]] = []
    for tracklet in sorted(tracklets, key=lambda tracklet: tracklet.track.times_s[0]):
        costs = [_compute_association_cost(group, tracklet) for group in groups]
        best_cost, second_best_cost = np.sort([*costs, np.inf, np.inf])[:2]
        # An ambiguous tracklet starts a new person, which leaves the decision to the uploader.
        if best_cost < np.inf and second_best_cost - best_cost > _MIN_COST_MARGIN:
            groups[int(np.argmin(costs))].append(tracklet)
        else:
            groups.append([tracklet])
    return [PersonTracks(number, _merge_adjacent(group)) for number, group in enumerate(groups, 1)]


def compute_appearance_distance(first: FloatArray, second: FloatArray) -> FloatArray:
    """Return the mean color distance of two [..., body part, (L, a, b)] arrays. NaN counts as 0."""
    return np.asarray(np.nan_to_num(compute_color_distance(first, second)).mean(axis=-1))


def compute_median_clothing_colors(tracks: tuple[PoseTrack, ...]) -> FloatArray:
    """Return [body part, (L, a, b)] over all frames, with NaN where `tracks` have no color."""
    colors = np.concatenate([track.clothing_colors for track in tracks])
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return np.asarray(np.nanmedian(colors, axis=0))


def compute_hip_centers_px(track: PoseTrack) -> FloatArray:
    """Return the hip center, [frame, (x, y)], with missing frames interpolated."""
    return compute_midpoint(_impute_keypoints(track), Joint.HIP)


def estimate_statures_px(track: PoseTrack) -> FloatArray:
    """Return the stature in each frame, from the trunk alone if the legs are never visible."""
    points = _impute_keypoints(track)
    trunks = points[:, Joint.SHOULDER] - points[:, Joint.HIP]
    trunk_estimates = np.linalg.norm(trunks, axis=-1).mean(axis=1) / _TRUNK_LENGTH_STATURES
    statures = estimate_stature(points, track.source)
    return np.asarray(np.fmax(np.where(np.isnan(statures), trunk_estimates, statures), 1e-6))


def _impute_keypoints(track: PoseTrack) -> FloatArray:
    """Interpolate all gaps, and copy any joint that is never visible from the opposite side."""
    points = resample(track.times_s, track.points, track.times_s)
    return np.where(np.isnan(points), points[:, :, ::-1], points)


def _is_usable(track: PoseTrack) -> bool:
    has_hip = np.isfinite(track.points[:, Joint.HIP]).any()
    return bool(
        has_hip and len(track.times_s) > 2 and np.ptp(track.times_s) >= _MIN_TRACKLET_DURATION_S
    )


def _split_track(track: PoseTrack) -> list[_Tracklet]:
    """Split `track` where the velocity reverses abruptly or the clothing colors change."""
    times_s = track.times_s
    hip_xs = compute_hip_centers_px(track)[:, 0] / np.median(estimate_statures_px(track))
    velocities_before, velocities_after = (
        (np.interp(times_s + lag_s, times_s, hip_xs) - hip_xs) / lag_s
        for lag_s in (-_WINDOW_S, _WINDOW_S)
    )
    is_reversal = velocities_before * velocities_after < 0
    reversal_speeds = is_reversal * np.minimum(abs(velocities_before), abs(velocities_after))
    switch_scores = reversal_speeds / _MAX_REVERSAL_SPEED_STATURES_PER_S
    if len(track.clothing_colors):
        colors = resample(times_s, track.clothing_colors, times_s)
        colors = apply_median_filter(times_s, colors, _WINDOW_S)
        colors_before, colors_after = (
            resample(times_s, colors, times_s + lag_s) for lag_s in (-0.2, 0.2)
        )
        color_changes = compute_appearance_distance(colors_before, colors_after)
        switch_scores = np.maximum(switch_scores, color_changes)
    min_distance = count_window_frames(times_s, _WINDOW_S)
    split_indices = find_peaks(switch_scores, height=1, distance=min_distance)[0]
    tracklets = [
        _Tracklet(track, slice(*bounds)) for bounds in pairwise([0, *split_indices, len(times_s)])
    ]
    return [tracklet for tracklet in tracklets if _is_usable(tracklet.track)]


def _compute_association_cost(group: list[_Tracklet], tracklet: _Tracklet) -> float:
    """Return the sum of the appearance, size and motion costs of appending `tracklet` to `group`.

    The cost is infinite if they cannot be the same person.
    """
    previous = group[-1]
    gap_s = tracklet.track.times_s[0] - previous.track.times_s[-1]
    if gap_s < -_MAX_OVERLAP_S:
        return np.inf
    appearance_cost = 0.0
    if len(tracklet.track.clothing_colors):
        group_colors = compute_median_clothing_colors(tuple(member.track for member in group))
        tracklet_colors = compute_median_clothing_colors((tracklet.track,))
        appearance_cost = float(compute_appearance_distance(group_colors, tracklet_colors))
    stature_px, start_stature_px, _ = tracklet.median_statures_px
    previous_stature_px, _, end_stature_px = previous.median_statures_px
    size_ratios = (stature_px / previous_stature_px, start_stature_px / end_stature_px)
    size_cost = min(abs(np.log(ratio)) for ratio in size_ratios) / -np.log(_MIN_SIZE_RATIO)
    if appearance_cost > 1 or size_cost > 1:
        return np.inf
    return float(appearance_cost + size_cost + _compute_motion_cost(previous, tracklet, gap_s))


def _compute_motion_cost(previous: _Tracklet, tracklet: _Tracklet, gap_s: float) -> float:
    """Return the cost of the error of a constant-velocity prediction from `previous`.

    The cost is infinite if `tracklet` starts further away than a person can move in `gap_s`.
    """
    if gap_s > _MAX_PREDICTION_GAP_S:
        return _MAX_MOTION_COST
    stature_px = tracklet.median_statures_px[0]
    end_x = previous.hip_xs_px[-1]
    if abs(tracklet.hip_xs_px[0] - end_x) / stature_px > 0.4 + 1.5 * abs(gap_s):
        return np.inf
    previous_times_s = previous.track.times_s
    earlier_x = np.interp(previous_times_s[-1] - _WINDOW_S, previous_times_s, previous.hip_xs_px)
    predicted_x = end_x + (end_x - earlier_x) * (gap_s + _WINDOW_S) / _WINDOW_S
    times_s = tracklet.track.times_s
    observed_x = np.interp(times_s[0] + _WINDOW_S, times_s, tracklet.hip_xs_px)
    return float(min(_MAX_MOTION_COST, 4 * abs(observed_x - predicted_x) / stature_px))


def _merge_adjacent(tracklets: list[_Tracklet]) -> tuple[PoseTrack, ...]:
    """Return `tracklets` as tracks, merging those that are consecutive parts of one parent."""
    merged = tracklets[:1]
    for tracklet in tracklets[1:]:
        previous = merged[-1]
        if (
            tracklet.parent_track is previous.parent_track
            and tracklet.frames.start == previous.frames.stop
        ):
            frames = slice(previous.frames.start, tracklet.frames.stop)
            merged[-1] = _Tracklet(tracklet.parent_track, frames)
        else:
            merged.append(tracklet)
    return tuple(tracklet.track for tracklet in merged)
