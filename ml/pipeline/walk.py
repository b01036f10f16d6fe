"""Select the patient and their measurable gait cycles from all pose tracks in a recording."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ml.core.errors import InputRejectedError, RejectionReason
from ml.core.overrides import NO_OVERRIDES, AnalysisOverrides
from ml.core.subject import Subject
from ml.pipeline.playback_speed import check_playback_speed, is_extreme_slow_motion
from ml.pose.anthropometry import compute_shoulder_width_ratio, is_upper_body_cropped
from ml.pose.skeleton import Joint
from ml.pose.track import PoseTrack
from ml.segmentation.cycles import GaitCycle
from ml.segmentation.episodes import Episode
from ml.segmentation.events import GaitEvent
from ml.segmentation.passes import MAX_SAGITTAL_SHOULDER_RATIO
from ml.segmentation.steady_state import (
    MAX_HEADING_RAD,
    MAX_NOISE,
    select_steady_cycles,
    select_variability_cycles,
)
from ml.subjects.clarification import ClarificationRequiredError
from ml.subjects.reidentification import reidentify_tracks
from ml.subjects.selection import select_patient
from ml.subjects.tracked_person import TrackedPerson, build_tracked_person
from ml.video.frame_rate import check_frame_rate

_MIN_TRACK_DURATION_S = 0.5
# With this many events and no steady cycle, the cause is the tracking, not a lack of steps.
_SUFFICIENT_EVENT_COUNT = 12


@dataclass(frozen=True)
class Walk:
    """The patient's walking in one recording, segmented into events and gait cycles."""

    events: tuple[GaitEvent, ...]
    cycles: tuple[GaitCycle, ...]
    """The steady-state cycles, at least one for each side."""
    all_cycles: tuple[GaitCycle, ...]
    """`cycles` plus the irregular cycles among them, which stride time variability must include."""
    episodes: tuple[Episode, ...]
    has_other_walking_people: bool
    tracked_person: TrackedPerson


def find_walk(
    tracks: Sequence[PoseTrack],
    subject: Subject | None = None,
    overrides: AnalysisOverrides = NO_OVERRIDES,
) -> Walk:
    """Return the patient's walk in `tracks`.

    Raise `ClarificationRequiredError` if the patient or the playback speed is ambiguous, and
    `InputRejectedError` if there is no steady-state gait cycle.
    """
    people = [
        person
        for person in reidentify_tracks(tuple(tracks))
        if max(np.ptp(track.times_s) for track in person.tracks) >= _MIN_TRACK_DURATION_S
    ]
    if not people:
        raise InputRejectedError(RejectionReason.NO_PERSON)
    slowdown_factor = overrides.slowdown_factor or 1
    tracked_people = [build_tracked_person(person, slowdown_factor) for person in people]
    subject = subject or Subject()
    patient = select_patient(tracked_people, subject, overrides.person_number, slowdown_factor)
    longest_track = max(patient.tracks, key=lambda track: len(track.times_s))
    check_frame_rate(longest_track.times_s)

    cycles = [_mark_overlapped_cycle(cycle, patient, tracked_people) for cycle in patient.cycles]
    steady_cycles = select_steady_cycles(cycles)
    # A confirmation of real time is final. Any other factor may be wrong, so it is checked.
    if overrides.slowdown_factor != 1:
        check_playback_speed(steady_cycles, subject)
    if not steady_cycles:
        if overrides.slowdown_factor is None and any(map(is_extreme_slow_motion, people)):
            raise ClarificationRequiredError(RejectionReason.SLOW_MOTION)
        raise InputRejectedError(_diagnose_missing_cycles(patient, longest_track))
    return Walk(
        patient.events,
        tuple(steady_cycles),
        tuple(select_variability_cycles(steady_cycles, cycles)),
        patient.episodes,
        has_other_walking_people=any(
            person.events for person in tracked_people if person is not patient
        ),
        tracked_person=patient,
    )


def _mark_overlapped_cycle(
    cycle: GaitCycle, patient: TrackedPerson, tracked_people: list[TrackedPerson]
) -> GaitCycle:
    """Return `cycle`, marked unreliable if another person overlaps `patient` during it."""
    if any(patient.overlaps(person, cycle.start_s, cycle.end_s) for person in tracked_people):
        return replace(cycle, quality=replace(cycle.quality, is_reliable=False))
    return cycle


def _diagnose_missing_cycles(patient: TrackedPerson, track: PoseTrack) -> RejectionReason:
    """Return the likely reason why `patient` has no steady cycle, from their longest `track`."""
    is_visible = np.isfinite(track.points[..., 0])
    toe_frame_count = is_visible[:, Joint.TOE].any(axis=-1).sum()
    hip_frame_count = is_visible[:, Joint.HIP].any(axis=-1).sum()
    if toe_frame_count <= hip_frame_count / 2:
        return RejectionReason.FEET_NOT_VISIBLE
    complete_poses = track.points[np.isfinite(track.points).all(axis=(1, 2, 3))]
    has_shoulders = is_visible[:, Joint.SHOULDER].any(axis=-1).mean() > 0.5
    if not has_shoulders or (
        len(complete_poses) and is_upper_body_cropped(complete_poses, track.source)
    ):
        return RejectionReason.HEAD_NOT_VISIBLE
    if patient.cycles:
        if np.median([cycle.heading_rad for cycle in patient.cycles]) >= MAX_HEADING_RAD:
            return RejectionReason.NOT_SIDE_ON
        if np.median([cycle.quality.noise for cycle in patient.cycles]) >= MAX_NOISE:
            return RejectionReason.LEGS_UNCLEAR
    shoulder_ratios = compute_shoulder_width_ratio(track.points)
    frontal_frame_count = (shoulder_ratios > MAX_SAGITTAL_SHOULDER_RATIO).sum()
    if frontal_frame_count > np.isfinite(shoulder_ratios).sum() / 2:
        return RejectionReason.NOT_SIDE_ON
    has_missing_leg_joint = is_visible[:, Joint.KNEE :].mean(axis=0).min() < 0.2
    if has_missing_leg_joint or len(patient.events) >= _SUFFICIENT_EVENT_COUNT:
        return RejectionReason.LEGS_UNCLEAR
    if patient.events or np.ptp(track.times_s) < 2:
        return RejectionReason.TOO_FEW_STEPS
    return RejectionReason.NOT_WALKING
