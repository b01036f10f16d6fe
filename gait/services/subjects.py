"""Derive a recording's subject (height, age and sex), and find assessments with an outdated one."""

from typing import cast
from uuid import UUID

from django.utils import timezone

from accounts.models import Patient
from accounts.services.heights import HeightHistory
from gait.models import Recording
from ml.core.subject import Sex, Subject

# Each new measurement shifts a child's interpolated heights slightly.
_CHILD_HEIGHT_TOLERANCE_CM = 2


def get_subject(recording: Recording) -> Subject:
    """Return the height, age on the recording date, and sex to analyze `recording` with."""
    patient = recording.patient
    walked_on = timezone.localdate(recording.walked_at, timezone.get_default_timezone())
    sex = None if patient.sex == Patient.Sex.UNSTATED else cast(Sex, patient.sex)
    return Subject(recording.height_cm, patient.get_age_on(walked_on), sex)


def find_outdated_recordings(patient: Patient, *, only_age_group: bool = False) -> list[UUID]:
    """Return the IDs of the assessed recordings whose subject differs from `patient`'s details.

    With `only_age_group`, only a change between child and adult counts as a difference.
    """
    height_history = HeightHistory(patient)
    rows = (
        patient.recordings.exclude_retracted()
        .exclude_duplicates()
        .filter_assessed()
        .exclude_unfinished()
        .values_list("pk", "walked_at", "dated_by", "assessment__subject")
    )
    outdated_ids = []
    for recording_id, walked_at, dated_by, subject_data in rows:
        recording = Recording(
            id=recording_id, patient=patient, walked_at=walked_at, dated_by=dated_by
        )
        recording.height_cm = height_history.get_height_cm(recording.walked_on)
        stored = Subject.from_dict(subject_data)
        expected = get_subject(recording)
        if stored.is_child != expected.is_child or not (
            only_age_group or _is_same_subject(stored, expected)
        ):
            outdated_ids.append(recording_id)
    return outdated_ids


def _is_same_subject(stored: Subject, expected: Subject) -> bool:
    if (stored.age, stored.sex) != (expected.age, expected.sex):
        return False
    if stored.height_cm is None or expected.height_cm is None:
        return stored.height_cm == expected.height_cm
    tolerance_cm = _CHILD_HEIGHT_TOLERANCE_CM if expected.is_child else 0
    return abs(stored.height_cm - expected.height_cm) <= tolerance_cm
