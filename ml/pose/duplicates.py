"""Detect a re-encoded copy of a recording from its pose tracks, without the video.

A copy shows the same joints at the same image positions, up to one scale factor and one time
offset. Two recordings differ in path, foot placement and cadence. A false match discards a real
recording, so every doubtful pair is reported as different. docs/method.md has the error rates.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ml.core.arrays import FloatArray, IndexArray
from ml.pose.anthropometry import estimate_stature
from ml.pose.skeleton import Joint
from ml.pose.track import PoseTrack

_JOINTS = [Joint.SHOULDER, Joint.HIP, Joint.KNEE, Joint.ANKLE]
# Columns of `_extract_features`.
_MIDPOINT_X = slice(0, 4)
_SHOULDER_AND_HIP_Y = slice(4, 6)
_ANKLE_Y = slice(7, 8)
_LEG_SPREAD = slice(8, 10)
_FEATURE_COUNT = 10

_COARSE_OFFSETS_S = np.arange(-180, 181) / 60
_FINE_OFFSETS_S = np.arange(-6, 7) / 240
_COARSE_SAMPLE_COUNT = 15
_FINE_SAMPLE_COUNT = 200
_MAX_FRAME_GAP_S = 0.15
_MAX_PEOPLE = 3
_MOTION_INTERVAL_S = 0.3
_MIN_MOTION_DURATION_S = 1.0
_MIN_SECOND_BEST_LAG_S = 0.3
_VELOCITY_HALF_WINDOW_S = 0.07
_MIN_INLIER_COUNT = 10
_PATH_WINDOW_S = 0.5

# Distances are fractions of the person's stature.
_MIN_MOTION = 0.03
_MAX_COARSE_DISTANCE = 0.03
_MAX_DISTANCE = 0.01
_MAX_PATH_DIFFERENCE = 0.0055
_MAX_SIZE_DIFFERENCE = 0.016
# Part of the pose network's error is constant in pixels, so it matters more for a small person.
_DISTANCE_TOLERANCE_PX = 1.3
_DOWNSCALING_BIAS_PX = 3.5
_MAX_CADENCE_DIFFERENCE = 0.007
_MIN_SECOND_BEST_RATIO = 3.0


@dataclass(frozen=True)
class TrackComparison:
    """How two videos' poses differ at the time offset that aligns them best."""

    distance: float
    """Median over frames of the mean absolute feature difference, in statures."""
    path_difference: float
    """RMS difference in horizontal position once frame noise is averaged out, in statures."""
    size_difference: float
    """Relative difference in the person's size in the image."""
    cadence_difference: float
    """Rate at which the leg phases drift apart, in seconds per second."""
    second_best_ratio: float
    """Distance at the best other offset over that at the best. Near 1 for periodic motion."""
    statures_px: tuple[float, float]
    """The person's median stature in each video."""

    @property
    def is_match(self) -> bool:
        """Whether every difference is small enough for the videos to be copies."""
        min_stature_px, max_stature_px = sorted(self.statures_px)
        max_distance = max(_MAX_DISTANCE, _DISTANCE_TOLERANCE_PX / min_stature_px)
        downscaling_bias = _DOWNSCALING_BIAS_PX * (1 / min_stature_px - 1 / max_stature_px)
        return (
            self.distance <= max_distance
            and self.path_difference <= _MAX_PATH_DIFFERENCE
            and self.size_difference <= _MAX_SIZE_DIFFERENCE + downscaling_bias
            and self.cadence_difference <= _MAX_CADENCE_DIFFERENCE
            and self.second_best_ratio >= _MIN_SECOND_BEST_RATIO
        )


@dataclass(frozen=True)
class _PoseTable:
    """The fully visible poses of all tracks of one video, one to a row, sorted by time."""

    times_s: FloatArray
    durations_s: FloatArray
    """Time to the same track's next pose."""
    features_px: FloatArray
    velocities_px_per_s: FloatArray
    statures_px: FloatArray
    moving_rows: IndexArray
    """Only these are compared: someone who stands or sits looks the same in every recording."""
    image_side_px: float | None
    """The longer side. None for format 1 and OpenPose tracks."""

    @property
    def motion_duration_s(self) -> float:
        return float(self.durations_s[self.moving_rows].sum())

    @property
    def median_stature_px(self) -> float:
        return float(np.median(self.statures_px[self.moving_rows]))

    def sample_moving_rows(self, max_count: int) -> IndexArray:
        """Return up to `max_count` evenly spaced elements of `moving_rows`."""
        count = min(max_count, len(self.moving_rows))
        indices = (2 * np.arange(count) + 1) * len(self.moving_rows) // (2 * count)
        return np.asarray(self.moving_rows[indices])


def is_same_recording(first: Sequence[PoseTrack], second: Sequence[PoseTrack]) -> bool:
    """Return whether two videos are copies of one recording, given all pose tracks of each."""
    comparison = compare_tracks(first, second)
    return comparison is not None and comparison.is_match


def compare_tracks(
    first: Sequence[PoseTrack], second: Sequence[PoseTrack]
) -> TrackComparison | None:
    """Align the tracks of two videos in time, and return how they differ.

    Return None if either has too little motion, or if no offset within 3 s aligns them roughly.
    """
    tables = (_build_pose_table(first), _build_pose_table(second))
    # The query is the trimmed or lower-rate video, so that the reference covers its frames.
    query, reference = sorted(
        tables, key=lambda table: (len(table.moving_rows), table.features_px.sum())
    )
    if min(query.motion_duration_s, reference.motion_duration_s) < _MIN_MOTION_DURATION_S:
        return None

    rows = query.sample_moving_rows(_COARSE_SAMPLE_COUNT)
    coarse_distances = _compute_distances(
        _compute_residuals(query, rows, reference, _COARSE_OFFSETS_S)
    )
    if coarse_distances.min() > _MAX_COARSE_DISTANCE:
        return None
    offset_s = _COARSE_OFFSETS_S[coarse_distances.argmin()]
    second_best_distance = coarse_distances[
        abs(_COARSE_OFFSETS_S - offset_s) >= _MIN_SECOND_BEST_LAG_S
    ].min()

    rows = query.sample_moving_rows(_FINE_SAMPLE_COUNT)
    distances = _compute_distances(
        _compute_residuals(query, rows, reference, offset_s + _FINE_OFFSETS_S)
    )
    offset_s += _FINE_OFFSETS_S[distances.argmin()]
    earlier, residuals, later = _compute_residuals(
        query, rows, reference, offset_s + np.array([-1, 0, 1]) * _VELOCITY_HALF_WINDOW_S
    )
    is_inlier = abs(residuals).mean(axis=-1) <= 3 * distances.min()
    is_inlier &= np.isfinite([earlier, later]).all(axis=(0, 2))
    if distances.min() > _MAX_COARSE_DISTANCE or is_inlier.sum() < _MIN_INLIER_COUNT:
        return None
    rows = rows[is_inlier]
    residuals = residuals[is_inlier]
    velocities = (earlier[is_inlier] - later[is_inlier]) / (2 * _VELOCITY_HALF_WINDOW_S)
    features = query.features_px[rows] / query.statures_px[rows, None]
    return TrackComparison(
        distance=float(distances.min()),
        path_difference=_estimate_path_difference(query.times_s[rows], residuals),
        size_difference=_estimate_size_difference(features, residuals),
        cadence_difference=_estimate_cadence_difference(query.times_s[rows], residuals, velocities),
        second_best_ratio=float(second_best_distance / max(coarse_distances.min(), 1e-4)),
        statures_px=(query.median_stature_px, reference.median_stature_px),
    )


def _extract_features(points: FloatArray) -> FloatArray:
    """Return [frame, feature] in pixels. No feature changes when the network swaps the sides."""
    left, right = np.moveaxis(points[:, _JOINTS], 2, 0)
    midpoints = (left + right) / 2
    leg_spreads = abs(left - right)[:, 2:, 0] / 2
    return np.hstack([midpoints[..., 0], midpoints[..., 1], leg_spreads])


def _build_pose_table(tracks: Sequence[PoseTrack]) -> _PoseTable:
    blocks: list[FloatArray] = [np.empty((0, 4 + 2 * _FEATURE_COUNT))]
    for track in tracks:
        features = _extract_features(track.points)
        statures = estimate_stature(track.points)
        is_visible = np.isfinite(features).all(axis=1) & (statures > 0)
        times_s = track.times_s[is_visible]
        features = features[is_visible]
        statures = statures[is_visible]
        if len(times_s) < 2:
            continue
        later_rows = np.searchsorted(times_s, times_s + _MOTION_INTERVAL_S).clip(
            max=len(times_s) - 1
        )
        motion = abs(features[later_rows] - features).max(axis=1) / statures
        durations_s = np.diff(times_s)
        velocities = np.diff(features, axis=0) / np.maximum(durations_s, 1e-6)[:, None]
        columns = [times_s[:-1], durations_s, statures[:-1], motion[:-1], features[:-1], velocities]
        blocks.append(np.column_stack(columns)[durations_s <= _MAX_FRAME_GAP_S])
    table = np.concatenate(blocks)
    table = table[np.argsort(table[:, 0], kind="stable")]
    has_image_size = len(tracks) > 0 and len(tracks[0].image_size) > 0
    return _PoseTable(
        times_s=np.ascontiguousarray(table[:, 0]),
        durations_s=table[:, 1],
        statures_px=table[:, 2],
        moving_rows=np.flatnonzero(table[:, 3] >= _MIN_MOTION),
        features_px=table[:, 4 : 4 + _FEATURE_COUNT],
        velocities_px_per_s=table[:, 4 + _FEATURE_COUNT :],
        image_side_px=float(tracks[0].image_size.max()) if has_image_size else None,
    )


def _compute_residuals(
    query: _PoseTable, rows: IndexArray, reference: _PoseTable, offsets_s: FloatArray
) -> FloatArray:
    """Compare the `rows` of `query` with the nearest person in `reference`, `offsets_s` later.

    Return the feature differences in statures, as [offset, row, feature]. They are infinite where
    `reference` has no pose. If either image size is unknown, each offset gets its own fitted scale.
    """
    times_s = np.add.outer(offsets_s, query.times_s[rows])
    # The people of one frame are consecutive rows, so the candidates precede the insertion index.
    stop_rows = np.searchsorted(reference.times_s, times_s, side="right")
    candidates = (stop_rows[..., None] - np.arange(1, _MAX_PEOPLE + 1)).clip(min=0)
    lags_s = times_s[..., None] - reference.times_s[candidates]
    is_present = (lags_s >= 0) & (lags_s <= reference.durations_s[candidates])

    if query.image_side_px and reference.image_side_px:
        scale = query.image_side_px / reference.image_side_px
    else:
        scale = query.median_stature_px / reference.median_stature_px
    expected = query.features_px[rows]
    gaps = abs(scale * reference.features_px[candidates] - expected[:, None]).sum(axis=-1)
    nearest = np.where(is_present, gaps, np.inf).argmin(axis=-1)[..., None]
    reference_rows = np.take_along_axis(candidates, nearest, axis=-1)[..., 0]
    velocities = reference.velocities_px_per_s[reference_rows]
    lags_s = np.take_along_axis(lags_s, nearest, axis=-1)
    features = reference.features_px[reference_rows] + lags_s * velocities

    is_covered = is_present.any(axis=-1)
    scales = np.full((len(offsets_s), 1, 1), scale)
    if not (query.image_side_px and reference.image_side_px):
        ratios = (expected * features).sum(axis=-1) / (features**2).sum(axis=-1)
        scales[:, 0, 0] = np.ma.median(np.ma.array(ratios, mask=~is_covered), axis=1).filled(scale)
    residuals = (expected - scales * features) / query.statures_px[rows, None]
    return np.where(is_covered[..., None], residuals, np.inf)


def _compute_distances(residuals: FloatArray) -> FloatArray:
    """Return each offset's median distance, which is infinite unless most rows are covered."""
    return np.asarray(np.median(abs(residuals).mean(axis=-1), axis=-1))


def _estimate_path_difference(times_s: FloatArray, residuals: FloatArray) -> float:
    """Return the RMS of the body's horizontal residual, averaged in windows of `_PATH_WINDOW_S`.

    A copy's residual is noise, which averages out. Two walks differ in speed from step to step.
    """
    windows = ((times_s - times_s[0]) // _PATH_WINDOW_S).astype(int)
    sums = np.bincount(windows, weights=residuals[:, _MIDPOINT_X].mean(axis=1))
    counts = np.bincount(windows).clip(min=1)
    return float(np.sqrt((sums**2 / counts).sum() / len(times_s)))


def _estimate_size_difference(features: FloatArray, residuals: FloatArray) -> float:
    """Return the relative difference in height above the ankles that shoulders and hips share.

    Compression can bias either joint alone by 2% of the stature.
    """
    heights, differences = (
        np.median(values[:, _ANKLE_Y] - values[:, _SHOULDER_AND_HIP_Y], axis=0)
        for values in (features, residuals)
    )
    ratios = differences / np.maximum(abs(heights), 1e-6)
    return float(abs(ratios).min()) if ratios.prod() > 0 else 0.0


def _estimate_cadence_difference(
    times_s: FloatArray, residuals: FloatArray, velocities: FloatArray
) -> float:
    """Fit the leg spread's residual as its velocity times a lag, and return the lag's slope."""
    spread_velocities = velocities[:, _LEG_SPREAD]
    drift = spread_velocities * (times_s - times_s.mean())[:, None]
    design = np.column_stack([spread_velocities.ravel(), drift.ravel()])
    coefficients = np.linalg.lstsq(design, residuals[:, _LEG_SPREAD].ravel())[0]
    return float(abs(coefficients[1]))
