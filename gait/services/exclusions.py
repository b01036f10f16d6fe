"""Choose which recordings count in a patient's trends, and which is the baseline."""

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.errors import ConflictError
from accounts.models import User
from gait.models import AlertReason, Recording
from gait.services.alerts import ANALYSIS_REASONS, close_alerts, raise_alert, reevaluate_alerts
from gait.services.locking import lock_editable_recording
from gait.services.patient_record import add_system_note
from gait.services.walk_requests import reconcile_walk_request
from gait.trends.history import get_trend_recordings


@transaction.atomic
def exclude_recording(*, recording: Recording, reason: str, user: User) -> None:
    """Remove `recording` from the trends, and close the alerts about its analysis."""
    recording = lock_editable_recording(recording, user)
    if recording.excluded_because == reason:
        return
    recording.excluded_because = reason
    recording.save(update_fields=["excluded_because"])
    reevaluate_alerts(recording.patient)
    close_alerts(recording.alerts.filter(reason__in=ANALYSIS_REASONS), user)
    # Mark its declines as unreported, so that including the recording raises them again.
    recording.alerts.update(measures=[])
    reconcile_walk_request(recording)
    add_system_note(recording, user, _("Left this walk out of the trends: %s") % reason)


@transaction.atomic
def include_recording(*, recording: Recording, user: User) -> None:
    """Return an excluded or duplicate `recording` to the trends."""
    recording = lock_editable_recording(recording, user)
    if not recording.is_excluded:
        return
    recording.excluded_because = ""
    recording.duplicate_of = None
    recording.save(update_fields=["excluded_because", "duplicate_of"])
    resume_follow_up(recording)
    add_system_note(recording, user, _("Put this walk back in the trends."))


@transaction.atomic
def set_baseline(*, recording: Recording, user: User) -> None:
    """Make `recording` the only baseline among the recordings with the same conditions."""
    recording = lock_editable_recording(recording, user)
    if recording.is_baseline:
        return
    if not get_trend_recordings(recording.patient).filter(pk=recording.pk).exists():
        raise ConflictError(_("Only a dated walk that counts in the trends can be the baseline."))
    series = recording.patient.recordings.filter(**recording.conditions.to_dict())
    series.update(is_baseline=False)
    series.filter(pk=recording.pk).update(is_baseline=True)
    reevaluate_alerts(recording.patient)
    add_system_note(recording, user, _("Made this walk the baseline."))


def resume_follow_up(recording: Recording) -> None:
    """Raise the alerts of a locked recording that is no longer excluded or retracted."""
    if not (recording.is_import or recording.is_excluded):
        if recording.assessment and not recording.assessment.signed_review:
            raise_alert(recording, AlertReason.REVIEW)
        elif not recording.assessment and not recording.is_unfinished:
            raise_alert(recording, AlertReason.UNMEASURED, recording.reason_message)
    reevaluate_alerts(recording.patient, recording)
    reconcile_walk_request(recording)
