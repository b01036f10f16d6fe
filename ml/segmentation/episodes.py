"""Detect pauses and turns. They are excluded from the averages, but can reveal freezing of gait."""

from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

import numpy as np
from scipy import ndimage

from ml.core.arrays import BoolArray, FloatArray, find_true_runs
from ml.pose.anthropometry import compute_midpoint
from ml.pose.skeleton import Joint
from ml.pose.track import PoseTrack
from ml.segmentation.events import EventKind, GaitEvent
from ml.segmentation.passes import MAX_GAP_S, WalkingPass
from ml.segmentation.signals import SAMPLING_RATE_HZ, apply_gaussian_filter

_MIN_PAUSE_S = 0.8
# A fraction of the 85th percentile of speed during walking.
_MAX_STATIONARY_SPEED_FRACTION = 0.22
# A pause may exceed one of these, but not both: in a freeze the hips advance only by short steps.
_MAX_PAUSE_TRAVEL_STATURES = 0.1
_MAX_PAUSE_ANKLE_SEPARATION_STATURES = 0.2
# Wide enough to suppress the 3 to 8 Hz leg trembling of a freeze.
_SMOOTHING_SIGMA_S = 0.1
# More hip travel than this means that undetected steps preceded the turn.
_MAX_TURN_TRAVEL_STATURES = 0.7


@dataclass(frozen=True)
class Episode:
    """An interruption of straight walking."""

    kind: Literal["pause", "turn"]
    start_s: float
    end_s: float

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s

    def to_dict(self) -> dict[str, str | float]:
        return {"kind": self.kind, "start_s": self.start_s, "end_s": self.end_s}


@dataclass(frozen=True)
class WalkingBout:
    """The events of an uninterrupted sequence of alternating steps, and their pass."""

    walk_pass: WalkingPass
    events: list[GaitEvent]

    @property
    def contact_times_s(self) -> list[float]:
        return [event.time_s for event in self.events if event.kind is EventKind.HEEL_STRIKE]


def detect_episodes(track: PoseTrack, bouts: list[WalkingBout]) -> list[Episode]:
    """Return the turns and pauses in time order. A pause that overlaps a turn is omitted."""
    turns = [turn for pair in pairwise(bouts) if (turn := _detect_turn(track, *pair))]
    pauses = [
        pause
        for _, same_direction_bouts in groupby(bouts, lambda bout: bout.walk_pass.direction)
        for pause in _detect_pauses(track, list(same_direction_bouts))
        if not any(turn.start_s < pause.end_s and pause.start_s < turn.end_s for turn in turns)
    ]
    return sorted(turns + pauses, key=lambda episode: episode.start_s)


def _detect_turn(
    track: PoseTrack, previous_bout: WalkingBout, next_bout: WalkingBout
) -> Episode | None:
    """Return the interval between bouts of opposite direction, if the hips are visible in it."""
    start_s = previous_bout.contact_times_s[-1]
    end_s = next_bout.contact_times_s[0]
    hip_xs_px = compute_midpoint(track.points, Joint.HIP)[:, 0]
    is_between = np.isfinite(hip_xs_px) & (track.times_s > start_s) & (track.times_s < end_s)
    max_travel_px = _MAX_TURN_TRAVEL_STATURES * previous_bout.walk_pass.stature_px
    if (
        previous_bout.walk_pass.direction != next_bout.walk_pass.direction
        and is_between.any()
        and np.diff([start_s, *track.times_s[is_between], end_s]).max() <= MAX_GAP_S
        and np.ptp(hip_xs_px[is_between]) < max_travel_px
    ):
        return Episode("turn", start_s, end_s)
    return None


def _detect_pauses(track: PoseTrack, bouts: list[WalkingBout]) -> list[Episode]:
    """Return the intervals in which the feet and hips are visible and stationary.

    An absence of steps is not sufficient, since furniture can occlude them.
    """
    pass_start_s = bouts[0].walk_pass.times_s[0]
    pass_end_s = bouts[-1].walk_pass.times_s[-1]
    frames = slice(*np.searchsorted(track.times_s, (pass_start_s, pass_end_s)))
    frame_times_s = track.times_s[frames]
    xs_px = track.points[frames, ..., 0]
    if len(frame_times_s) < 5:
        return []
    separations_px = abs(xs_px[:, Joint.ANKLE, 0] - xs_px[:, Joint.ANKLE, 1])
    signals_px = np.column_stack([separations_px, xs_px[:, Joint.HIP].mean(axis=1)])
    # `signals` is [sample, (ankle separation, hip position)] in statures.
    times_s, signals = apply_gaussian_filter(
        frame_times_s, signals_px / bouts[0].walk_pass.stature_px, _SMOOTHING_SIGMA_S
    )
    is_stationary = _detect_stationary_samples(times_s, signals, bouts)

    # Some people rest after every step. That is their gait, so a pause must outlast a step.
    step_time_s = np.median(np.concatenate([np.diff(bout.contact_times_s) for bout in bouts]))
    visible_times_s = frame_times_s[np.isfinite(separations_px)]
    walking_ranges = np.ptp(signals[_is_within_bout(times_s, bouts[0])], axis=0)
    pauses = []
    for run in find_true_runs(is_stationary):
        # Slow travel with the feet far apart is a slow-motion section, as an iPhone exports it.
        if (
            np.ptp(signals[run, 1]) > _MAX_PAUSE_TRAVEL_STATURES
            and signals[run, 0].max() > _MAX_PAUSE_ANKLE_SEPARATION_STATURES
        ):
            continue
        # Standing before the first step or after the last is not a pause.
        if not all(
            _contains_step(section, walking_ranges)
            for section in (signals[: run.start], signals[run.stop :])
        ):
            continue
        # Smoothing spreads the motion into both ends of the pause, so widen it again.
        start_s, end_s = times_s[run][[0, -1]] + (-_SMOOTHING_SIGMA_S, _SMOOTHING_SIGMA_S)
        longest_gap_s = np.diff([start_s, *np.clip(visible_times_s, start_s, end_s), end_s]).max()
        if end_s - start_s >= max(_MIN_PAUSE_S, step_time_s) and longest_gap_s <= MAX_GAP_S:
            pauses.append(Episode("pause", float(start_s), float(end_s)))
    return pauses


def _detect_stationary_samples(
    times_s: FloatArray, signals: FloatArray, bouts: list[WalkingBout]
) -> BoolArray:
    """Return where both `signals` change slowly compared with their speed during `bouts`."""
    speeds = abs(np.gradient(signals, times_s, axis=0))
    is_walking = np.any([_is_within_bout(times_s, bout) for bout in bouts], axis=0)
    walking_speeds = np.percentile(speeds[is_walking], 85, axis=0)
    # A following camera keeps the hips stationary, so the feet set a floor on the hips' threshold.
    thresholds = _MAX_STATIONARY_SPEED_FRACTION * np.maximum(walking_speeds, walking_speeds[0] / 2)
    is_stationary = (speeds < thresholds).all(axis=1)
    is_stationary = ndimage.binary_opening(is_stationary, np.ones(SAMPLING_RATE_HZ // 5, bool))
    return np.asarray(ndimage.binary_closing(is_stationary, np.ones(SAMPLING_RATE_HZ // 3, bool)))


def _contains_step(signals: FloatArray, walking_ranges: FloatArray) -> bool:
    """Return whether the ranges of `signals` are comparable with `walking_ranges`, those of a bout.

    The hips have to move only if they moved during the bout.
    """
    separation_range, hip_range = np.ptp(signals, axis=0) if len(signals) else (0, 0)
    return bool(
        separation_range > 0.6 * walking_ranges[0]
        and hip_range >= min(walking_ranges[0], walking_ranges[1] / 3)
    )


def _is_within_bout(times_s: FloatArray, bout: WalkingBout) -> BoolArray:
    return (times_s >= bout.events[0].time_s) & (times_s <= bout.events[-1].time_s)
