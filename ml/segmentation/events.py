"""Detect the gait events of one pass: initial contacts (heel strikes) and toe-offs.

Zeni's coordinate-based method puts the heel strike where the heel is furthest ahead of the hips,
and the toe-off where the toe is furthest behind. In slow gait these peaks are broad and jitter
decides their position, so this module times the steep flank of each instead: the end and the start
of swing. That also holds whichever part of the foot lands first.
"""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

import numpy as np

from ml.core.arrays import FloatArray, find_true_runs
from ml.pose.skeleton import FOOT, Joint, Side
from ml.segmentation.extrapolation import extrapolate_keypoints
from ml.segmentation.initial_contacts import InitialContact, detect_initial_contacts
from ml.segmentation.laterality import correct_left_right_swaps
from ml.segmentation.passes import WalkingPass
from ml.segmentation.signals import SAMPLING_RATE_HZ, apply_gaussian_filter, remove_spikes

# An event is a threshold crossing plus a delay. Each threshold is the distance from the end (or the
# start) of swing as a fraction of its amplitude, and each delay is fitted to observers'
# annotations; see docs/method.md.
_SWING_END_FRACTION = 0.03
_CONTACT_DELAY_S = 0.0485
_SWING_START_FRACTION = 0.08
_TOE_OFF_DELAY_S = -0.062
# The toe-off threshold averages the amplitude with this, or jitter would cross it in a short swing.
_REFERENCE_SWING_STATURES = 0.5
# The delays and the smoothing are scaled down in proportion for steps quicker than this.
_REFERENCE_STEP_TIME_S = 0.53
_SMOOTHING_SIGMA_S = 0.04
_MAX_STEP_TIME_S = 2.5
_MIN_SWING_TIME_S = 0.1
_TIMING_TOLERANCE_S = 0.02
# How far outside the observed frames an event may be reported.
_MAX_EVENT_EXTRAPOLATION_S = 0.05


class EventKind(StrEnum):
    HEEL_STRIKE = "heel_strike"
    TOE_OFF = "toe_off"


@dataclass(frozen=True)
class GaitEvent:
    kind: EventKind
    side: Side
    time_s: float

    def to_dict(self) -> dict[str, str | float]:
        return {"kind": self.kind, "side": self.side, "time_s": self.time_s}


def detect_event_bouts(walk_pass: WalkingPass) -> list[list[GaitEvent]]:
    """Return the events of `walk_pass` in time order, grouped into bouts of alternating steps."""
    times_s, points = extrapolate_keypoints(walk_pass.times_s, walk_pass.points)
    contacts = detect_initial_contacts(times_s, points, walk_pass.times_s)
    if not contacts:
        return []
    relabeled_points = correct_left_right_swaps(
        times_s, points, ((contact.side, contact.time_s) for contact in contacts)
    )
    step_time_s = float(np.median(np.diff([contact.time_s for contact in contacts])))
    time_scale = min(1, step_time_s / _REFERENCE_STEP_TIME_S)
    detector = _EventDetector(times_s, relabeled_points, time_scale)
    margins_s = (-_MAX_EVENT_EXTRAPOLATION_S, _MAX_EVENT_EXTRAPOLATION_S)
    start_s, end_s = walk_pass.times_s[[0, -1]] + margins_s
    bouts = [
        [event for event in detector.detect_events(sequence) if start_s <= event.time_s <= end_s]
        for sequence in _split_at_gaps(detector.insert_step_to_contacts(contacts))
    ]
    return [bout for bout in bouts if _contains_step(bout)]


def _contains_step(bout: list[GaitEvent]) -> bool:
    kinds = [event.kind for event in bout]
    return kinds.count(EventKind.HEEL_STRIKE) > 1 and EventKind.TOE_OFF in kinds


def _split_at_gaps(contacts: list[InitialContact]) -> list[list[InitialContact]]:
    """Split `contacts` at each interval that is too long for a step, dropping isolated ones."""
    intervals_s = np.diff([contact.time_s for contact in contacts])
    median_s = np.median(intervals_s)
    is_step = intervals_s <= min(max(1.7 * median_s, median_s + 0.4), _MAX_STEP_TIME_S)
    return [contacts[run.start : run.stop + 1] for run in find_true_runs(is_step)]


class _EventDetector:
    """Precise event timing from the forward positions of the feet.

    The signals are smoothed, and have the shape [sample, side] at `SAMPLING_RATE_HZ`. Heel and toe
    positions are relative to the hips, and the foot's lead is relative to the opposite foot.
    """

    def __init__(self, times_s: FloatArray, points: FloatArray, time_scale: float) -> None:
        self._time_scale = time_scale
        xs = points[..., 0]
        foot_xs = xs[:, FOOT].mean(axis=1)
        signals = np.stack([foot_xs - foot_xs[:, ::-1], xs[:, Joint.HEEL], xs[:, Joint.TOE]], 1)
        self._times_s, smoothed = apply_gaussian_filter(
            times_s, remove_spikes(times_s, signals), _SMOOTHING_SIGMA_S * time_scale
        )
        self._foot_leads, self._heel_xs, self._toe_xs = np.moveaxis(smoothed, 1, 0)

    def insert_step_to_contacts(self, contacts: list[InitialContact]) -> list[InitialContact]:
        """Insert a contact of the opposite foot between consecutive `contacts` of the same foot.

        In a step-to gait that foot lands level with the leading one, which leaves no peak.
        """
        all_contacts = contacts[:1]
        for previous, current in pairwise(contacts):
            if previous.side is current.side:
                side = previous.side.opposite
                samples = self._get_sample_slice(previous.time_s, current.time_s)
                leads = self._foot_leads[samples, side.column]
                index = np.argmax(leads >= leads.max() - _SWING_END_FRACTION * np.ptp(leads))
                all_contacts.append(InitialContact(side, float(self._times_s[samples][index])))
            all_contacts.append(current)
        return all_contacts

    def detect_events(self, contacts: list[InitialContact]) -> list[GaitEvent]:
        """Refine the time of each of `contacts`, and add the opposite foot's toe-off after it."""
        approximate_times_s = np.array([contact.time_s for contact in contacts])
        # One step time is added at each end, in which the first and the last swing start.
        bounds_s = np.pad(approximate_times_s, 1, "reflect", reflect_type="odd")
        contact_times_s = [
            self._refine_contact_time(contact, previous_s, next_s)
            for contact, previous_s, next_s in zip(contacts, bounds_s, bounds_s[2:], strict=False)
        ]
        next_contact_times_s = [*contact_times_s[1:], bounds_s[-1]]
        events = []
        for contact, contact_s, next_contact_s, search_end_s in zip(
            contacts, contact_times_s, next_contact_times_s, bounds_s[2:], strict=True
        ):
            events.append(GaitEvent(EventKind.HEEL_STRIKE, contact.side, contact_s))
            swing_side = contact.side.opposite
            toe_off_s = self._detect_toe_off_time(swing_side, contact.time_s, search_end_s)
            # In running or backward walking, the toe-off precedes the contact and is omitted.
            if (
                contact_s - _TIMING_TOLERANCE_S < toe_off_s
                and max(toe_off_s, contact_s) < next_contact_s - _MIN_SWING_TIME_S
            ):
                toe_off_s = max(toe_off_s, contact_s + _TIMING_TOLERANCE_S)
                events.append(GaitEvent(EventKind.TOE_OFF, swing_side, toe_off_s))
        return events

    def _refine_contact_time(
        self, contact: InitialContact, previous_s: float, next_s: float
    ) -> float:
        """Return the time of `contact`, given the approximate times of its two neighbors."""
        swing = self._get_sample_slice(previous_s, contact.time_s + 0.2 * (next_s - contact.time_s))
        times_s = self._times_s[swing]
        column = contact.side.column
        lead_estimate_s = _find_swing_end_time(times_s, self._foot_leads[swing, column])
        heel_estimate_s = _find_swing_end_time(times_s, self._heel_xs[swing, column])
        return (lead_estimate_s + heel_estimate_s) / 2 + self._time_scale * _CONTACT_DELAY_S

    def _detect_toe_off_time(self, side: Side, start_s: float, end_s: float) -> float:
        """Return the toe-off in the step from `start_s` to `end_s`, or NaN if no swing starts."""
        swing = self._get_sample_slice(start_s - 0.3 * (end_s - start_s), end_s)
        trailing_distances = -self._toe_xs[swing, side.column]
        # The end of the pass may truncate the swing, so the amplitude includes the previous stance.
        stride = self._get_sample_slice(2 * start_s - end_s, end_s)
        amplitude = max(np.ptp(trailing_distances), np.ptp(-self._toe_xs[stride, side.column]))
        threshold = trailing_distances.max() - min(
            _SWING_START_FRACTION * (amplitude + _REFERENCE_SWING_STATURES) / 2, amplitude / 3
        )
        if trailing_distances[-1] >= threshold:
            return np.nan
        crossing_index = np.flatnonzero(trailing_distances >= threshold)[-1]
        return float(self._times_s[swing][crossing_index] + self._time_scale * _TOE_OFF_DELAY_S)

    def _get_sample_slice(self, start_s: float, end_s: float) -> slice:
        first_index, last_index = (
            round((time_s - self._times_s[0]) * SAMPLING_RATE_HZ) for time_s in (start_s, end_s)
        )
        return slice(max(0, first_index), last_index + 1)


def _find_swing_end_time(times_s: FloatArray, signal: FloatArray) -> float:
    """Return when `signal` first comes within `_SWING_END_FRACTION` of its peak."""
    amplitude = max(np.ptp(signal), signal.max())
    return float(times_s[np.argmax(signal >= signal.max() - _SWING_END_FRACTION * amplitude)])
