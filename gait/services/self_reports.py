"""Raise alerts for self-reports: a fall or a sudden decline that is reported with an upload.

Only a clinician's explicit action closes such an alert. The caller must lock the patient.
"""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.models import Patient, User
from gait.models import Alert, AlertReason, Recording, UploadMetadata

_SELF_REPORT_REASONS = (AlertReason.FALL, AlertReason.SUDDEN_DECLINE)
# Within this time, a second person's report is taken to describe the same event.
_SAME_EVENT_WINDOW = timedelta(hours=24)


def record_self_reports(
    patient: Patient,
    metadata: UploadMetadata,
    user: User,
    *,
    recording: Recording | None = None,
    alert_ids: Collection[str] = (),
) -> list[Alert]:
    """Return an alert for each event that `user` reports in `metadata`, creating the new ones.

    `alert_ids` are the alerts that were raised when the same upload began; they are raised that
    early because the upload may never finish. The alerts are attached to `recording`, if given.
    """
    earlier_alerts = {alert.reason: alert for alert in patient.alerts.filter(pk__in=alert_ids)}
    answers = {AlertReason.FALL: metadata.fell, AlertReason.SUDDEN_DECLINE: metadata.suddenly_worse}
    alerts = []
    for reason, is_reported in answers.items():
        alert = earlier_alerts.get(reason)
        if is_reported is False:
            _record_withdrawal(alert or _find_recent_report(recording, reason), user)
        if not is_reported:
            continue
        if alert and alert.closed_at and not alert.reporter_ids:
            # The earlier report was withdrawn and then closed, so this is a new report.
            alert = None
        alert = alert or _find_same_event(patient, reason, user, recording)
        alert = alert or Alert(patient=patient, reason=reason)
        _set_reporters(alert, [*alert.reporter_ids, str(user.pk)])
        alerts.append(alert)
    if recording:
        attach_self_reports([*alerts, *earlier_alerts.values()], recording)
    return alerts


def attach_self_reports(alerts: Collection[Alert], recording: Recording) -> None:
    """Link `alerts` to `recording`, merging the open ones that describe the same event."""
    for alert in {alert.pk: alert for alert in alerts}.values():
        if alert.recording_id not in (None, recording.pk):
            continue
        window = (alert.created_at - _SAME_EVENT_WINDOW, alert.created_at + _SAME_EVENT_WINDOW)
        same_event_alerts = recording.alerts.filter_open().filter(
            reason=alert.reason, created_at__range=window
        )
        if not alert.closed_at and (existing := same_event_alerts.exclude(pk=alert.pk).first()):
            _set_reporters(existing, [*existing.reporter_ids, *alert.reporter_ids])
            Alert.objects.filter(pk=alert.pk).delete()
        else:
            Alert.objects.filter(pk=alert.pk).update(recording=recording)
            alert.recording = recording


def detach_self_reports(recording: Recording) -> list[Alert]:
    """Unlink the reports from `recording`, so that retracting or deleting it keeps them."""
    alerts = recording.alerts.filter(reason__in=_SELF_REPORT_REASONS)
    detached = list(alerts)
    alerts.update(recording=None)
    for alert in detached:
        alert.recording = None
    return detached


def _find_same_event(
    patient: Patient, reason: AlertReason, user: User, recording: Recording | None
) -> Alert | None:
    """Return the open alert of `recording`, or a recent one that only other users reported."""
    is_recent = Q(created_at__gt=timezone.now() - _SAME_EVENT_WINDOW)
    is_same_event = is_recent & ~Q(reporter_ids__contains=str(user.pk)) & ~Q(reporter_ids=[])
    if recording:
        is_same_event |= Q(recording=recording)
    return patient.alerts.filter_open().filter(is_same_event, reason=reason).last()


def _find_recent_report(recording: Recording | None, reason: AlertReason) -> Alert | None:
    if recording is None:
        return None
    window_start = timezone.now() - _SAME_EVENT_WINDOW
    return recording.alerts.filter(reason=reason, created_at__gt=window_start).last()


def _record_withdrawal(alert: Alert | None, user: User) -> None:
    """Note the withdrawal in `alert` if `user` is its only reporter. The alert stays open."""
    if alert and not alert.closed_at and alert.reporter_ids == [str(user.pk)]:
        alert.reporter_ids = []
        alert.detail = _("%s answered yes, then changed the answer to no.") % user
        alert.save(update_fields=["reporter_ids", "detail"])


def _set_reporters(alert: Alert, reporter_ids: list[str]) -> None:
    alert.reporter_ids = list(dict.fromkeys(reporter_ids))
    names = sorted(map(str, User.objects.filter(pk__in=alert.reporter_ids)))
    reported_on = date_format(timezone.localdate(alert.created_at), "j M Y")
    params = {"names": "; ".join(names), "day": reported_on}
    alert.detail = _("Reported on %(day)s by %(names)s") % params
    alert.save()
