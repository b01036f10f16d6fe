"""Estimate the quality of pose tracking over an interval of a pass."""

from dataclasses import dataclass

import numpy as np

from ml.pose.anthropometry import compute_segment_lengths
from ml.pose.skeleton import FOOT
from ml.segmentation.passes import MAX_INTERPOLATED_GAP_S, WalkingPass
from ml.segmentation.signals import resample

MAX_RELIABLE_NOISE = 1.6
# With the hips nearer to the edge of the image, the pose network compresses the stride to fit.
_MIN_EDGE_DISTANCE_STATURES = 0.2
# A well-filmed recording mostly stays below these: foot jitter, and the relative deviation of
# segment lengths from their median.
_BASELINE_JITTER_STATURES = 0.01
_BASELINE_LENGTH_ERROR = 0.055
# An initial contact is timed from the preceding swing, so one this close to the start of a pass
# depends on extrapolated frames.
_PASS_START_MARGIN_S = 0.15
# A smaller person is tracked smoothly, but with inaccurate joint positions.
_MIN_RESOLVED_STATURE_PX = 160


@dataclass(frozen=True)
class TrackingQuality:
    noise: float
    """1 for clean tracking, and 2 for twice the baseline jitter or segment length error."""
    is_reliable: bool
    """Whether the noise is low, and the interval avoids gaps, the pass's ends and image edges."""


class TrackingQualityEstimator:
    """Per-frame error signals of a pass whose left-right swaps have been corrected."""

    def __init__(self, walk_pass: WalkingPass) -> None:
        self._pass = walk_pass
        times_s = walk_pass.times_s
        uniform_times_s = np.arange(times_s[0], times_s[-1], np.median(np.diff(times_s)))
        foot_xs = resample(times_s, walk_pass.points[:, FOOT, :, 0], uniform_times_s)
        # The fourth difference removes almost all real motion at any frame rate. Its gain on white
        # noise is the square root of 70.
        jitter = abs(np.diff(foot_xs, 4, axis=0)).mean(axis=(1, 2)) / np.sqrt(70)
        self._jitter = np.interp(times_s, uniform_times_s[2:-2], jitter)
        lengths = compute_segment_lengths(walk_pass.points)
        median_lengths = np.median(lengths, axis=0).clip(1e-6)
        self._length_errors = abs(lengths / median_lengths - 1).mean(axis=(1, 2))

    def estimate_quality(self, start_s: float, end_s: float) -> TrackingQuality:
        frames = self._pass.get_frame_slice(start_s, end_s)
        jitter_noise = self._jitter[frames].mean() / _BASELINE_JITTER_STATURES
        length_noise = self._length_errors[frames].mean() / _BASELINE_LENGTH_ERROR
        resolution_noise = min(
            MAX_RELIABLE_NOISE - 0.1, np.sqrt(_MIN_RESOLVED_STATURE_PX / self._pass.stature_px)
        )
        noise = float(max(1, jitter_noise, length_noise, resolution_noise))
        times_s = self._pass.times_s
        is_reliable = (
            noise < MAX_RELIABLE_NOISE
            and times_s[0] + _PASS_START_MARGIN_S <= start_s
            and end_s <= times_s[-1] - _PASS_START_MARGIN_S / 2
            and np.diff(times_s[frames]).max(initial=0) <= MAX_INTERPOLATED_GAP_S
            and self._is_away_from_edges(frames)
        )
        return TrackingQuality(noise, bool(is_reliable))

    def _is_away_from_edges(self, frames: slice) -> bool:
        image_size = self._pass.track.image_size
        if len(image_size) == 0:
            return True
        hip_xs_px = self._pass.hips_px[frames, 0]
        edge_distance_px = np.minimum(hip_xs_px, image_size[0] - hip_xs_px).min()
        return bool(edge_distance_px > _MIN_EDGE_DISTANCE_STATURES * self._pass.stature_px)
