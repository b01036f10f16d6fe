"""Decide which inputs of a recording's analysis a user can correct."""

from datetime import date
from typing import Any

from django.utils import timezone

from accounts.errors import ConflictError
from accounts.models import Patient, User
from gait.models import Recording
from ml.core.subject import Subject


def can_correct_height(patient: Patient, walked_on: date | None) -> bool:
    """Return whether a recording of `walked_on` (today if None) has a height of its own.

    Only a child's does. An adult's trends are all scaled to `Patient.height_cm`, so an adult's
    height is corrected in the patient's details.
    """
    return Subject(age=patient.get_age_on(walked_on or timezone.localdate())).is_child


def get_answerable_question(user: User, recording: Recording) -> dict[str, Any] | None:
    """Return the clarification question of `recording` that `user` can answer, if any.

    A clinician can also replace an answer that produced an assessment, while the video exists.
    """
    can_replace_answer = (
        user.is_clinician
        and recording.assessment
        and not recording.retracted_at
        and recording.original
    )
    return recording.question if can_replace_answer else recording.open_question


def require_open_question(recording: Recording) -> dict[str, Any]:
    """Return the stored question, or raise `ConflictError` if `recording` accepts no answer."""
    question = recording.open_question
    if not question:
        raise ConflictError("This recording has no open question.")
    return question
