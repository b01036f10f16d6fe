"""Split a pose track into passes: intervals with an upright, fully visible person in side view."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ml.core.arrays import BoolArray, FloatArray, find_true_runs
from ml.pose.anthropometry import (
    compute_midpoint,
    compute_segment_lengths,
    compute_shoulder_width_ratio,
    estimate_stature,
    is_upper_body_cropped,
)
from ml.pose.skeleton import LEG, Joint, Side
from ml.pose.track import PoseTrack
from ml.segmentation.signals import apply_median_filter, interpolate_gaps, remove_spikes

# A missing joint is interpolated linearly for up to this time. Frames in a longer gap are dropped.
MAX_INTERPOLATED_GAP_S = 0.17
# A longer gap could hide a whole step, so it ends the pass.
MAX_GAP_S = 0.45
# Shoulder width over trunk length is about 0.7 in a frontal view, and under 0.3 in a sagittal view.
MAX_SAGITTAL_SHOULDER_RATIO = 0.5
_MIN_PASS_DURATION_S = 0.7
_MAX_LEG_COLLAPSE_S = 0.17
# Slower than any gait whose steps can be timed.
_MIN_CROSSING_SPEED_STATURES_PER_S = 0.06
_MAX_TRUNK_LEAN_RAD = np.radians(65)


@dataclass(frozen=True)
class WalkingPass:
    """A part of `track` in one walking direction, with keypoints in body coordinates."""

    track: PoseTrack
    direction: int
    """1 toward the right of the image, -1 toward its left."""
    times_s: FloatArray
    points: FloatArray
    """[frame, joint, side, (forward, up)] in statures, relative to the hip center."""
    hips_px: FloatArray
    """The hip center in the image, [frame, (x, y)]."""
    statures_px: FloatArray
    """The median-filtered stature in the image, [frame]."""

    @property
    def near_side(self) -> Side:
        """The side of the body that faces the camera."""
        return Side.RIGHT if self.direction > 0 else Side.LEFT

    @cached_property
    def stature_px(self) -> float:
        return float(np.median(self.statures_px))

    def get_frame_slice(self, start_s: float, end_s: float) -> slice:
        """Return the frames from `start_s` to `end_s`, and one more at each end."""
        start, stop = np.searchsorted(self.times_s, (start_s, end_s))
        return slice(max(0, start - 1), stop + 1)


def find_passes(track: PoseTrack) -> list[WalkingPass]:
    """Return the passes of `track` in time order."""
    all_points = _impute_keypoints(track)
    trunks = compute_midpoint(all_points, Joint.SHOULDER) - compute_midpoint(all_points, Joint.HIP)
    is_upright = np.abs(np.arctan2(trunks[:, 0], -trunks[:, 1])) < _MAX_TRUNK_LEAN_RAD
    valid_indices = np.flatnonzero(is_upright & np.isfinite(all_points[:, LEG]).all(axis=(1, 2, 3)))
    split_indices = np.flatnonzero(np.diff(track.times_s[valid_indices]) > MAX_GAP_S) + 1
    passes = []
    for frame_indices in np.split(valid_indices, split_indices):
        times_s = track.times_s[frame_indices]
        if not _is_long_enough(times_s):
            continue
        points = all_points[frame_indices]
        # The feet point in the walking direction even on a treadmill or with a following camera.
        toe_offsets_px = (points[:, Joint.TOE, :, 0] - points[:, Joint.ANKLE, :, 0]).sum(axis=1)
        directions = np.sign(apply_median_filter(times_s, toe_offsets_px, 0.8))
        is_sagittal = _is_sagittal_view(times_s, points, directions)
        passes += [
            _build_pass(track, direction, times_s[run], points[run])
            for direction in (1, -1)
            for run in find_true_runs(is_sagittal & (directions == direction))
            if _is_long_enough(times_s[run])
            and _has_plausible_leg_proportions(points[run])
            and not is_upper_body_cropped(points[run], track.source)
        ]
    return sorted(passes, key=lambda walk_pass: walk_pass.times_s[0])


def _is_sagittal_view(times_s: FloatArray, points: FloatArray, directions: FloatArray) -> BoolArray:
    """Return for each frame whether the shoulders look narrow or the person crosses the image.

    The second test is needed because loose clothes or trunk rotation can widen the shoulders.
    """
    # The filter spans a whole stride, since some gaits rotate the trunk at every step.
    shoulder_ratios = apply_median_filter(times_s, compute_shoulder_width_ratio(points), 1.5)
    hip_xs = compute_midpoint(points, Joint.HIP)[:, 0]
    later_xs, earlier_xs = (np.interp(times_s + lag_s, times_s, hip_xs) for lag_s in (0.5, -0.5))
    speeds = (later_xs - earlier_xs) * directions / estimate_stature(points)
    is_crossing = apply_median_filter(times_s, speeds, 1.5) > _MIN_CROSSING_SPEED_STATURES_PER_S
    return np.asarray((shoulder_ratios < MAX_SAGITTAL_SHOULDER_RATIO) | is_crossing)


def _has_plausible_leg_proportions(points: FloatArray) -> bool:
    leg_segment_lengths = compute_segment_lengths(points)[:, 1:]
    thigh_length, shank_length = np.median(leg_segment_lengths, axis=(0, 2))
    return bool(shank_length / 2 < thigh_length < 2 * shank_length)


def _impute_keypoints(track: PoseTrack) -> FloatArray:
    """Return `track.points` with short gaps filled, by interpolation and from adjacent joints."""
    times_s = track.times_s
    points = track.points.astype(float)
    # In a sagittal view, an occluded shoulder or hip lies behind the contralateral one.
    for joint in (Joint.SHOULDER, Joint.HIP):
        pair = interpolate_gaps(times_s, points[:, joint], MAX_INTERPOLATED_GAP_S)
        points[:, joint] = np.where(np.isnan(pair), pair[:, ::-1], pair)
    hips = interpolate_gaps(times_s, points[:, Joint.HIP], MAX_INTERPOLATED_GAP_S)
    shoulder_offsets = points[:, Joint.SHOULDER] - hips
    points[:, Joint.SHOULDER] = hips + interpolate_gaps(times_s, shoulder_offsets, max_gap_s=2)
    # Heels and toes move with their ankle, so their offsets from it tolerate a longer gap.
    ankles = interpolate_gaps(times_s, points[:, Joint.ANKLE, None], MAX_INTERPOLATED_GAP_S)
    foot_offsets = points[:, Joint.HEEL :] - ankles
    points[:, Joint.HEEL :] = ankles + interpolate_gaps(times_s, foot_offsets, max_gap_s=0.75)
    return interpolate_gaps(times_s, points, MAX_INTERPOLATED_GAP_S)


def _build_pass(
    track: PoseTrack, direction: int, times_s: FloatArray, points_px: FloatArray
) -> WalkingPass:
    hips_px = compute_midpoint(points_px, Joint.HIP)
    # The scale varies over the pass, because a person who approaches the camera grows in the image.
    statures_px = apply_median_filter(times_s, estimate_stature(points_px, track.source), 1.5)
    offsets_px = (points_px - hips_px[:, None, None]) * (direction, -1)
    points = offsets_px / statures_px[:, None, None, None]
    is_valid = ~_detect_leg_collapse(times_s, points)
    return WalkingPass(
        track=track,
        direction=direction,
        times_s=times_s[is_valid],
        points=points[is_valid],
        hips_px=hips_px[is_valid],
        statures_px=statures_px[is_valid],
    )


def _detect_leg_collapse(times_s: FloatArray, points: FloatArray) -> BoolArray:
    """Return the frames in which both legs are estimated near their common midpoint.

    A network that cannot tell left from right does this for one to three frames. It shows as a dip
    in a wide ankle separation that is too brief for real motion.
    """
    separations = abs(points[:, Joint.ANKLE, 0, 0] - points[:, Joint.ANKLE, 1, 0])
    despiked_separations = remove_spikes(times_s, separations)
    peak_separation = np.percentile(separations, 95)
    # Very quick steps have real dips that are as brief, so keep the window under a third of a step.
    separation_speed = np.percentile(abs(np.diff(despiked_separations) / np.diff(times_s)), 75)
    window_s = min(_MAX_LEG_COLLAPSE_S, 0.9 * peak_separation / max(separation_speed, 1e-6))
    frame_count = int(window_s / np.median(np.diff(times_s)))
    envelope = ndimage.grey_closing(despiked_separations, (max(1, (frame_count - 1) | 1),))
    return np.asarray((envelope > 0.7 * peak_separation) & (separations < 0.85 * envelope))


def _is_long_enough(times_s: FloatArray) -> bool:
    return len(times_s) > 4 and bool(times_s[-1] - times_s[0] >= _MIN_PASS_DURATION_S)
