"""Store a worker's results for a recording: its camera date and the outcome of its analysis."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.services.heights import HeightHistory
from gait.models import AlertReason, Assessment, Recording, RecordingStatus
from gait.services.alerts import close_alerts, raise_alert, raise_result_alerts, reevaluate_alerts
from gait.services.corrections import apply_corrections
from gait.services.duplicates import mark_as_duplicate
from gait.services.locking import lock_recording
from gait.services.notifications import notify_duplicate, notify_outcome
from gait.services.walk_requests import reconcile_walk_request

_MAX_TRUSTED_AGE = timedelta(days=60)
# Cameras whose clock was never set report 1970 or 2000.
_MIN_CAMERA_YEAR = 2001
_QUESTION_FIELDS = ("question", "candidates", "asked_tracks")


@transaction.atomic
def apply_camera_date(*, recording: Recording, filmed_at: datetime | None) -> None:
    """Date `recording` by its camera's `filmed_at`, unless a user has entered its date.

    An old date on a new upload is either an old video or a wrong clock. The recording then
    counts as undated until a clinician confirms the date.
    """
    current = lock_recording(recording)
    if filmed_at is None or filmed_at.year < _MIN_CAMERA_YEAR or filmed_at > current.uploaded_at:
        return
    if filmed_at.date() <= current.patient.birth_date:
        return
    current.filmed_at = filmed_at
    if current.dated_by in (Recording.DateSource.UPLOAD, Recording.DateSource.UNKNOWN):
        is_trusted = current.is_import or current.uploaded_at - filmed_at < _MAX_TRUSTED_AGE
        current.walked_at = filmed_at
        current.dated_by = (
            Recording.DateSource.VIDEO if is_trusted else Recording.DateSource.UNKNOWN
        )
        current.height_cm = HeightHistory(current.patient).get_height_cm(filmed_at.date())
    current.save(update_fields=["filmed_at", "walked_at", "dated_by", "height_cm"])
    if current.alerts.filter_open().filter(reason=AlertReason.INCREASED_SUPPORT).exists():
        reevaluate_alerts(current.patient)


def complete_analysis(
    *, recording: Recording, assessment: Assessment, original: Recording | None = None
) -> None:
    """Make `assessment` the locked `recording`'s newest version, and apply its corrections.

    `original` is the earlier recording of which `recording` is a re-encoded copy, if any.
    """
    recording = apply_corrections(recording)
    recording.assessment = assessment
    recording.status = RecordingStatus.DONE
    recording.reason_code = ""
    recording.reason_message = ""
    recording.save()
    if recording.retracted_at:
        return
    close_alerts(recording.alerts.filter(reason=AlertReason.UNMEASURED))
    if original:
        mark_as_duplicate(recording, original)
        notify_duplicate(recording)
    elif assessment.version > 1 or recording.is_import:
        reevaluate_alerts(recording.patient, recording)
        # A signature does not carry over to the new version.
        if recording.assessments.filter_signed().exists() and not recording.is_excluded:
            raise_alert(recording, AlertReason.REVIEW, _("Analysed again after it was signed."))
    else:
        alerts = raise_result_alerts(recording)
        if not recording.is_excluded:
            raise_alert(recording, AlertReason.REVIEW)
        notify_outcome(recording, alerts)
    reconcile_walk_request(recording)


@transaction.atomic
def fail_analysis(
    *, recording: Recording, status: RecordingStatus, code: str, message: str
) -> None:
    """Store a rejection or an internal error, and `recording`'s unsaved clarification fields.

    A recording that has an assessment keeps it, with its field values and the status `DONE`.
    """
    current = lock_recording(recording)
    for name in _QUESTION_FIELDS:
        setattr(current, name, getattr(recording, name))
    current.status = RecordingStatus.DONE if current.assessment_id else status
    current.reason_code = code
    current.reason_message = message
    current.save(update_fields=[*_QUESTION_FIELDS, "status", "reason_code", "reason_message"])
    if not (current.retracted_at or current.assessment_id or current.is_import):
        notify_outcome(current, [raise_alert(current, AlertReason.UNMEASURED, message)])
