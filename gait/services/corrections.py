"""Re-analyze a recording with corrected inputs.

The corrections of an assessed recording are held in `Recording.corrections`, and applied in the
transaction that stores the new version. A re-analysis that fails therefore changes nothing.
"""

from collections.abc import Mapping
from copy import copy
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import ConflictError
from accounts.models import Patient, User
from accounts.services.heights import HeightHistory, record_height
from accounts.services.patient_locks import lock_editable_patient
from accounts.services.snapshots import Snapshot, check_snapshot
from gait.models import FAILURE_REASON_CODE, Recording, RecordingStatus
from gait.models.conditions import CONDITION_CHOICES
from gait.services.alerts import reevaluate_alerts
from gait.services.locking import lock_editable_recording, lock_recording, lock_visible_recording
from gait.services.queue import enqueue_analysis
from gait.services.subjects import find_outdated_recordings, get_subject
from gait.trends.dates import get_local_noon

# The only key of `Recording.corrections` that is not a field name. True if a user entered
# `height_cm`, as opposed to looking it up in the height history.
_IS_HEIGHT_MEASURED_KEY = "is_height_measured"
_QUEUED_STATE = {
    "status": RecordingStatus.WAITING,
    "attempts": 0,
    "reason_code": "",
    "reason_message": "",
}


def get_corrected_recording(recording: Recording) -> Recording:
    """Return an unsaved copy of `recording` with its pending corrections applied."""
    corrected = copy(recording)
    for name, value in recording.corrections.items():
        if name == "walked_at":
            corrected.walked_at = datetime.fromisoformat(value)
        elif name != _IS_HEIGHT_MEASURED_KEY:
            setattr(corrected, name, value)
    corrected.corrections = {}
    if corrected.conditions != recording.conditions:
        # New conditions move the recording out of the series whose baseline it was.
        corrected.is_baseline = False
    return corrected


def apply_corrections(recording: Recording) -> Recording:
    """Return the locked `recording` corrected but unsaved, and store a child's entered height."""
    corrected = get_corrected_recording(recording)
    height_cm = corrected.height_cm
    walked_on = corrected.walked_on
    is_measured = recording.corrections.get(_IS_HEIGHT_MEASURED_KEY)
    if is_measured and height_cm and walked_on and get_subject(corrected).is_child:
        record_height(recording.patient, height_cm, walked_on)
    return corrected


def get_correctable_values(recording: Recording) -> dict[str, Any]:
    """Return the current values that a correction can change, for a form's snapshot."""
    walked_on = None if recording.is_undated else timezone.localdate(recording.walked_at)
    return {
        "walked_on": walked_on,
        "height_cm": recording.height_cm,
        **recording.conditions.to_dict(),
    }


@transaction.atomic
def reanalyze_recording(
    *,
    recording: Recording,
    corrections: Mapping[str, Any],
    user: User,
    expected: Snapshot | None = None,
) -> None:
    """Queue a new version with the current model and any corrected date, height or conditions."""
    recording = lock_editable_recording(recording, user)
    if recording.is_unfinished:
        raise ConflictError(_("This walk is being analysed. Try again in a moment."))
    if not recording.original and not recording.assessment:
        raise ConflictError(_("This walk's video has been deleted."))
    check_snapshot(expected, get_correctable_values(recording))
    # Discard the pending corrections of an earlier re-analysis that failed.
    recording.corrections = {}
    queue_corrections(recording, corrections)


def queue_corrections(recording: Recording, corrections: Mapping[str, Any]) -> None:
    """Add to the locked `recording`'s pending corrections, and queue it unless it is unfinished.

    `corrections` may contain "walked_on", "height_cm", "answers" and the names of conditions.
    """
    pending = {
        name: corrections[name] for name in (*CONDITION_CHOICES, "answers") if name in corrections
    }
    if walked_on := corrections.get("walked_on"):
        pending |= {
            "walked_at": get_local_noon(walked_on).isoformat(),
            "dated_by": Recording.DateSource.TYPED,
        }
    recording.corrections = recording.corrections | pending
    if height_cm := corrections.get("height_cm"):
        recording.corrections |= {"height_cm": height_cm, _IS_HEIGHT_MEASURED_KEY: True}
    elif not recording.corrections.get(_IS_HEIGHT_MEASURED_KEY):
        walked_on = get_corrected_recording(recording).walked_on
        height_cm = HeightHistory(recording.patient).get_height_cm(walked_on)
        recording.corrections["height_cm"] = height_cm
    if not recording.assessment_id:
        # No stored assessment can contradict the corrected values, so apply them immediately.
        recording = apply_corrections(recording)
    recording.save()
    if not recording.assessment_id:
        reevaluate_alerts(recording.patient, recording)
    if not recording.is_unfinished and (recording.original or recording.assessment_id):
        _requeue_recording(recording)


@transaction.atomic
def answer_question(*, recording: Recording, answers: dict[str, float], user: User) -> None:
    """Add `answers` to the recording's analysis overrides, and queue its analysis.

    Raise `ConflictError` if the question or its answers changed since `recording` was loaded.
    """
    current = lock_visible_recording(recording, user)
    fields = ("status", "question", "answers", "corrections")
    is_stale = any(getattr(current, name) != getattr(recording, name) for name in fields)
    if current.is_unfinished or is_stale:
        raise ConflictError(_("Someone has already answered this question."))
    queue_corrections(current, {"answers": get_corrected_recording(current).answers | answers})


@transaction.atomic
def retry_recording(*, recording: Recording, user: User) -> None:
    """Queue `recording` again if its last analysis ended with an internal error."""
    _retry_if_failed(lock_visible_recording(recording, user))


@transaction.atomic
def retry_failed_recordings(*, recordings: QuerySet[Recording]) -> int:
    """Queue the failed `recordings` without an access check, and return their number."""
    return sum(_retry_if_failed(lock_recording(row)) for row in recordings.order_by("patient_id"))


@transaction.atomic
def reanalyze_outdated_recordings(*, patient: Patient, user: User) -> int:
    """Queue the recordings whose height, age or sex differs from the record's. Return how many."""
    patient = lock_editable_patient(patient.pk, user)
    return _reanalyze_recordings(patient, find_outdated_recordings(patient))


def handle_birth_date_change(patient: Patient, **_kwargs: Any) -> None:
    """Re-analyze the recordings whose age group (child or adult) the new birth date changes.

    Raise `ConflictError` if a dated recording precedes the new birth date.
    """
    dated_recordings = patient.recordings.exclude_retracted().exclude(
        dated_by=Recording.DateSource.UNKNOWN
    )
    if dated_recordings.filter(walked_at__date__lt=patient.birth_date).exists():
        raise ConflictError(_("This record has a walk from before that birth date."))
    _reanalyze_recordings(patient, find_outdated_recordings(patient, only_age_group=True))


def _reanalyze_recordings(patient: Patient, recording_ids: list[UUID]) -> int:
    for recording in patient.recordings.filter(pk__in=recording_ids):
        recording.corrections = {}
        queue_corrections(recording, {})
    return len(recording_ids)


def _retry_if_failed(recording: Recording) -> bool:
    if is_failed := recording.reason_code == FAILURE_REASON_CODE:
        _requeue_recording(recording)
    return is_failed


def _requeue_recording(recording: Recording) -> None:
    Recording.objects.filter(pk=recording.pk).update(**_QUEUED_STATE)
    enqueue_analysis(recording.pk)
