"""Run gait segmentation on all tracks of one person, and hold the results."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ml.core.arrays import FloatArray
from ml.pose.track import PoseTrack
from ml.segmentation.cycles import GaitCycle, find_cycles
from ml.segmentation.episodes import Episode, WalkingBout, detect_episodes
from ml.segmentation.events import GaitEvent, detect_event_bouts
from ml.segmentation.passes import find_passes
from ml.segmentation.signals import resample
from ml.subjects.reidentification import PersonTracks, compute_hip_centers_px, estimate_statures_px

# The legs of two people overlap if their hip centers are closer than this in both x and y.
_OVERLAP_DISTANCE_STATURES = 0.35


@dataclass(frozen=True)
class TrackedPerson:
    """One person in the video, with any gait events, cycles and episodes. Times are real time."""

    number: int
    tracks: tuple[PoseTrack, ...]
    events: tuple[GaitEvent, ...]
    cycles: tuple[GaitCycle, ...]
    episodes: tuple[Episode, ...]

    @cached_property
    def times_s(self) -> FloatArray:
        return np.concatenate([track.times_s for track in self.tracks])

    @cached_property
    def hips_px(self) -> FloatArray:
        """The hip center at each of `times_s`, [frame, (x, y)]."""
        return np.concatenate([compute_hip_centers_px(track) for track in self.tracks])

    @cached_property
    def stature_px(self) -> float:
        statures_px = np.concatenate([estimate_statures_px(track) for track in self.tracks])
        return float(np.median(statures_px))

    @property
    def ground_row_px(self) -> float:
        """The image row of the floor. It is derived from the hips, as the feet may be cropped."""
        return float(np.median(self.hips_px[:, 1]) + self.stature_px / 2)

    @property
    def visible_duration_s(self) -> float:
        return float(sum(np.ptp(track.times_s) for track in self.tracks))

    def overlaps(self, other: TrackedPerson, start_s: float, end_s: float) -> bool:
        """Return whether the legs of `other` overlap this person's from `start_s` to `end_s`."""
        is_in_interval = (other.times_s >= start_s) & (other.times_s <= end_s)
        if other is self or not is_in_interval.any():
            return False
        hips_px = resample(self.times_s, self.hips_px, other.times_s[is_in_interval])
        distances_px = abs(other.hips_px[is_in_interval] - hips_px)
        return bool((distances_px < _OVERLAP_DISTANCE_STATURES * self.stature_px).all(axis=1).any())


def build_tracked_person(person: PersonTracks, slowdown_factor: float) -> TrackedPerson:
    """Divide the times of `person` by `slowdown_factor`, and segment each track.

    A cycle that contains the midpoint of a pause or a turn is dropped.
    """
    tracks = tuple(track.retime(slowdown_factor) for track in person.tracks)
    events: list[GaitEvent] = []
    cycles: list[GaitCycle] = []
    episodes: list[Episode] = []
    for track in tracks:
        bouts = []
        for walk_pass in find_passes(track):
            event_bouts = detect_event_bouts(walk_pass)
            events += [event for bout in event_bouts for event in bout]
            cycles += find_cycles(walk_pass, event_bouts)
            bouts += [WalkingBout(walk_pass, bout) for bout in event_bouts]
        episodes += detect_episodes(track, bouts)
    midpoints_s = [(episode.start_s + episode.end_s) / 2 for episode in episodes]
    cycles = [
        cycle
        for cycle in cycles
        if not any(cycle.start_s < midpoint_s < cycle.end_s for midpoint_s in midpoints_s)
    ]
    events.sort(key=lambda event: event.time_s)
    return TrackedPerson(person.number, tracks, tuple(events), tuple(cycles), tuple(episodes))
