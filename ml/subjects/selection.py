"""Select the patient among the tracked people, or ask the uploader if there are several choices."""

import numpy as np

from ml.core.arrays import BoolArray, FloatArray
from ml.core.errors import RejectionReason
from ml.core.subject import Subject
from ml.segmentation.events import EventKind
from ml.subjects.clarification import Candidate, ClarificationRequiredError
from ml.subjects.reidentification import compute_appearance_distance, compute_median_clothing_colors
from ml.subjects.tracked_person import TrackedPerson

# Ratios of a person's stature in the image to the reference person's.
_MAX_BACKGROUND_SIZE_RATIO = 0.65
_MAX_REFLECTION_SIZE_RATIO = 0.9
_MAX_REFLECTION_LAG_S = 0.05
_MIN_CANDIDATE_DURATION_S = 1.0
# Thresholds on `_compute_elevation`: for standing further back, and for another floor level.
_MIN_BACKGROUND_ELEVATION_STATURES = 0.04
_MIN_OTHER_FLOOR_ELEVATION_STATURES = 0.6
_MIN_ADULT_SIZE_HEIGHT_CM = 140


def select_patient(
    people: list[TrackedPerson], subject: Subject, person_number: int | None, slowdown_factor: float
) -> TrackedPerson:
    """Return the person with `person_number`, or else the only one who could be the patient.

    If nobody has a gait cycle, return the most prominent person, whose track then gives the
    rejection reason. Otherwise raise `ClarificationRequiredError` if there are several candidates
    or `person_number` is unknown.
    """
    if chosen := next((person for person in people if person.number == person_number), None):
        return chosen
    walking_people = [person for person in people if person.cycles]
    if not walking_people:
        return max(people, key=lambda person: person.visible_duration_s * person.stature_px)
    # In the image, a child is indistinguishable from a distant adult.
    is_adult_size = (
        not subject.is_child
        and (subject.height_cm or _MIN_ADULT_SIZE_HEIGHT_CM) >= _MIN_ADULT_SIZE_HEIGHT_CM
    )

    def is_background(person: TrackedPerson, reference: TrackedPerson) -> bool:
        is_distant = is_adult_size and _is_far_behind(person, reference)
        return is_distant or _is_reflection(person, reference)

    foreground_people = [
        person
        for person in walking_people
        if not any(is_background(person, reference) for reference in walking_people)
    ]
    # If the patient's steps cannot be detected, an assistant must not be measured instead.
    foreground_people += [
        person
        for person in people
        if not person.cycles
        and any(
            _could_be_patient(person, reference) and not is_background(person, reference)
            for reference in foreground_people
        )
    ]
    if len(foreground_people) == 1 and person_number is None:
        return foreground_people[0]
    candidates = [
        _build_candidate(person, slowdown_factor)
        for person in sorted(foreground_people, key=lambda person: person.number)
    ]
    detail = "" if person_number is None else f"Nobody here has the number {person_number}."
    raise ClarificationRequiredError(RejectionReason.SEVERAL_WALKERS, tuple(candidates), detail)


def _is_far_behind(person: TrackedPerson, reference: TrackedPerson) -> bool:
    """Return whether `person` is in the background of `reference`.

    A person who fills half the image, or walks and is visible for twice as long, never is.
    """
    image_size = person.tracks[0].image_size
    fills_image = len(image_size) > 0 and person.stature_px > image_size[1] / 2
    elevation = _compute_elevation(person, reference)
    is_distant = (
        elevation > _MIN_BACKGROUND_ELEVATION_STATURES
        and person.stature_px < _MAX_BACKGROUND_SIZE_RATIO * reference.stature_px
    )
    is_on_other_floor = elevation > _MIN_OTHER_FLOOR_ELEVATION_STATURES
    is_visible_longer = (
        bool(person.cycles) and person.visible_duration_s > 2 * reference.visible_duration_s
    )
    return (is_distant or is_on_other_floor) and not fills_image and not is_visible_longer


def _is_reflection(person: TrackedPerson, reference: TrackedPerson) -> bool:
    """Return whether `person` is further back than `reference`, dressed alike and synchronous."""
    colors = (
        compute_median_clothing_colors(person.tracks),
        compute_median_clothing_colors(reference.tracks),
    )
    if np.isnan(colors).all() or compute_appearance_distance(*colors) > 1:
        return False
    if (
        person.stature_px > _MAX_REFLECTION_SIZE_RATIO * reference.stature_px
        or _compute_elevation(person, reference) < _MIN_BACKGROUND_ELEVATION_STATURES
    ):
        return False
    contact_times_s = _get_contact_times_s(person)
    concurrent_times_s = contact_times_s[_is_visible_at(contact_times_s, reference)]
    lags_s = abs(np.subtract.outer(concurrent_times_s, _get_contact_times_s(reference)))
    if lags_s.size == 0:
        return not person.cycles and bool(_is_visible_at(person.times_s, reference).mean() > 0.5)
    return bool(np.median(lags_s.min(axis=1)) < _MAX_REFLECTION_LAG_S)


def _get_contact_times_s(person: TrackedPerson) -> FloatArray:
    return np.array(
        [event.time_s for event in person.events if event.kind is EventKind.HEEL_STRIKE]
    )


def _compute_elevation(person: TrackedPerson, reference: TrackedPerson) -> float:
    """Return how much higher in the image `person` stands, in statures of `reference`."""
    return (reference.ground_row_px - person.ground_row_px) / reference.stature_px


def _could_be_patient(person: TrackedPerson, reference: TrackedPerson) -> bool:
    """Return whether `person`, who has no gait cycle, could be the patient and not `reference`."""
    if person.visible_duration_s < _MIN_CANDIDATE_DURATION_S:
        return False
    # Both must cross the image, since a camera that follows `reference` makes bystanders cross it.
    is_crossing = _is_crossing_image(person) and _is_crossing_image(reference)
    is_visible_long_enough = person.visible_duration_s > reference.visible_duration_s / 2
    is_dominant = is_visible_long_enough and _is_far_behind(reference, person)
    return is_crossing or len(person.events) > 4 or is_dominant


def _is_crossing_image(person: TrackedPerson) -> bool:
    return bool(np.ptp(person.hips_px[:, 0]) > person.stature_px / 2)


def _is_visible_at(times_s: FloatArray, person: TrackedPerson) -> BoolArray:
    is_in_track = [
        (times_s >= track.times_s[0]) & (times_s <= track.times_s[-1]) for track in person.tracks
    ]
    return np.asarray(np.any(is_in_track, axis=0))


def _build_candidate(person: TrackedPerson, slowdown_factor: float) -> Candidate:
    """Describe `person` with times on the file's timeline, so that they can be found in it."""
    longest_track = max(person.tracks, key=lambda track: len(track.times_s))
    thumbnail_time_s = float(np.median(longest_track.times_s))
    if person.cycles:
        thumbnail_time_s = person.cycles[len(person.cycles) // 2].start_s
    frame_index = int(np.argmin(abs(person.times_s - thumbnail_time_s)))
    hip_x, hip_y = person.hips_px[frame_index]
    stature_px = person.stature_px
    return Candidate(
        person.number,
        first_seen_s=round(float(person.times_s[0]) * slowdown_factor, 2),
        last_seen_s=round(float(person.times_s[-1]) * slowdown_factor, 2),
        thumbnail_time_s=round(float(person.times_s[frame_index]) * slowdown_factor, 3),
        bounding_box_px=(
            round(hip_x - 0.25 * stature_px),
            round(hip_y - 0.55 * stature_px),
            round(0.5 * stature_px),
            round(1.1 * stature_px),
        ),
    )
