"""Raise, update and close the alerts that are derived from a patient's recordings."""

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Patient, User
from gait.models import Alert, AlertReason, Recording
from gait.presenters.changes import describe_change
from gait.presenters.gait_types import describe_gait_type
from gait.services.notifications import notify_alerts
from gait.trends.change import ALERT_MEASURE_KEYS, detect_new_decline
from gait.trends.history import RecordingHistory, SeriesKey
from ml.core.gait_type import UNCERTAIN

# Signing or excluding a recording closes these. Self-reports stay open until they are resolved.
ANALYSIS_REASONS = (
    AlertReason.DECLINE,
    AlertReason.NEW_GAIT_TYPE,
    AlertReason.UNMEASURED,
    AlertReason.REVIEW,
)
# These depend on the patient's other recordings, so a change to any recording can invalidate them.
_HISTORY_REASONS = (AlertReason.DECLINE, AlertReason.INCREASED_SUPPORT, AlertReason.NEW_GAIT_TYPE)
# The number of earlier recordings that a gait type or a level of support is compared with.
_LOOKBACK_COUNT = 3


def raise_alert(recording: Recording, reason: AlertReason, detail: str = "") -> Alert:
    """Create the recording's open alert for `reason`, or update its `detail`."""
    alert = recording.alerts.filter_open().filter(reason=reason).first()
    alert = alert or Alert(patient=recording.patient, recording=recording, reason=reason)
    alert.detail = detail
    alert.save()
    return alert


def close_alerts(alerts: QuerySet[Alert], user: User | None = None) -> int:
    """Close the open ones among `alerts` on behalf of `user`, and return their number."""
    return alerts.filter(closed_at=None).update(closed_at=timezone.now(), closed_by=user)


def raise_support_alerts(recording: Recording) -> list[Alert]:
    """Raise an alert if `recording` has more support than each of the preceding recordings.

    A new aid starts a new series, so no trend would show the decline that led to the aid.
    """
    detail = _describe_increased_support(recording)
    return _raise_unless_resolved(recording, AlertReason.INCREASED_SUPPORT, detail)


def raise_result_alerts(recording: Recording) -> list[Alert]:
    """Raise the alerts for a decline or a new gait type after `recording`'s first analysis."""
    history = RecordingHistory(recording.patient, ALERT_MEASURE_KEYS)
    entry = history.get_recording(recording.pk)
    if entry is None:
        return []
    decline_alerts = _raise_decline_alerts(history, entry.series_key)
    return decline_alerts + _raise_gait_type_alerts(recording, history)


def reevaluate_alerts(patient: Patient, changed_recording: Recording | None = None) -> None:
    """Close, update or raise the alerts that depend on `patient`'s history, after it changed.

    `changed_recording` is the recording that was imported, corrected or restored, if any.
    """
    history = RecordingHistory(patient, ALERT_MEASURE_KEYS)
    open_alerts = patient.alerts.filter_open()
    for alert in open_alerts.filter(reason__in=_HISTORY_REASONS, recording__isnull=False):
        _update_or_close_alert(alert, history)
    series_key = history.select_series()
    raised_alerts = _raise_decline_alerts(history, series_key) if series_key else []
    if changed_recording and not changed_recording.is_import:
        raised_alerts += raise_support_alerts(changed_recording)
        raised_alerts += _raise_gait_type_alerts(changed_recording, history)
    notify_alerts(raised_alerts)


def _update_or_close_alert(alert: Alert, history: RecordingHistory) -> None:
    assert alert.recording
    if alert.reason == AlertReason.DECLINE:
        declines = _describe_declines(history, alert.recording)
        alert.measures = [key for key in declines if key in alert.measures] or list(declines)
        detail = "; ".join(declines[key] for key in alert.measures)
    elif alert.reason == AlertReason.NEW_GAIT_TYPE:
        detail = _describe_new_gait_type(history, alert.recording)
    else:
        detail = _describe_increased_support(alert.recording)
    if detail:
        alert.detail = detail
    else:
        alert.closed_at = timezone.now()
    alert.save()


def _raise_unless_resolved(recording: Recording, reason: AlertReason, detail: str) -> list[Alert]:
    """Raise an alert, unless `detail` is empty or a clinician has closed an identical alert."""
    resolved = recording.alerts.filter(reason=reason, detail=detail, closed_by__isnull=False)
    return [raise_alert(recording, reason, detail)] if detail and not resolved.exists() else []


def _raise_gait_type_alerts(recording: Recording, history: RecordingHistory) -> list[Alert]:
    """Raise an alert for a new gait type, if `recording` is the latest and is unsigned."""
    if not history.recordings or history.recordings[-1].recording_id != recording.pk:
        return []
    if history.recordings[-1].signed_label:
        return []
    detail = _describe_new_gait_type(history, recording)
    return _raise_unless_resolved(recording, AlertReason.NEW_GAIT_TYPE, detail)


def _raise_decline_alerts(history: RecordingHistory, series_key: SeriesKey) -> list[Alert]:
    """Raise one alert for all declines in the series that no earlier alert reported.

    The alert goes on the series' latest recording, even if a late upload confirmed the decline.
    """
    patient = history.patient
    walked_at_by_id = {
        entry.recording_id: entry.walked_at
        for entry in history.recordings
        if entry.series_key == series_key
    }
    earlier_alerts = list(
        patient.alerts.filter(reason=AlertReason.DECLINE).values_list("recording", "measures")
    )
    declines = {}
    for trend in history.build_trends(series_key):
        alerted_times = [
            walked_at_by_id[recording_id]
            for recording_id, measure_keys in earlier_alerts
            if trend.quantity.key in measure_keys and recording_id in walked_at_by_id
        ]
        alerted_indices = [
            index
            for index, entry in enumerate(trend.recordings_since_baseline)
            if alerted_times and entry.walked_at <= max(alerted_times)
        ]
        last_alerted_index = max(alerted_indices, default=None)
        values = trend.get_values_until(trend.recordings[-1])
        change = detect_new_decline(
            trend.quantity, values, trend.population_mdc, last_alerted_index
        )
        if change:
            declines[trend.quantity.key] = describe_change(trend.quantity, change)
    if not declines:
        return []
    latest_recording = Recording.objects.get(pk=list(walked_at_by_id)[-1])
    if latest_recording.is_import:
        return []
    alert = patient.alerts.create(
        recording=latest_recording,
        reason=AlertReason.DECLINE,
        measures=list(declines),
        detail="; ".join(declines.values()),
    )
    return [alert]


def _describe_increased_support(recording: Recording) -> str:
    """Return the aid and assistance of `recording` if its support increased, and otherwise ""."""
    if recording.retracted_at or recording.duplicate_of_id or recording.is_undated:
        return ""
    earlier_recordings = (
        recording.patient.recordings.exclude_retracted()
        .exclude_duplicates()
        .filter(walked_at__lt=recording.walked_at)
        .exclude(aid="", help="")[:_LOOKBACK_COUNT]
    )
    if earlier_recordings and all(
        recording.conditions.has_more_support_than(earlier.conditions)
        for earlier in earlier_recordings
    ):
        return " · ".join(filter(None, (recording.get_aid_display(), recording.get_help_display())))
    return ""


def _describe_new_gait_type(history: RecordingHistory, recording: Recording) -> str:
    """Return the predicted gait type's title if it is abnormal and new, and otherwise ""."""
    entry = history.get_recording(recording.pk)
    if entry is None or recording.assessment is None:
        return ""
    earlier_entries = history.recordings[: history.recordings.index(entry)][-_LOOKBACK_COUNT:]
    earlier_labels = {
        label
        for earlier in earlier_entries
        for label in (earlier.predicted_label, earlier.signed_label)
    }
    is_new = earlier_entries and entry.predicted_label not in {*earlier_labels, "normal", UNCERTAIN}
    return describe_gait_type(recording.assessment.predicted_gait_type).title if is_new else ""


def _describe_declines(history: RecordingHistory, recording: Recording) -> dict[str, str]:
    """Return a description, by measure key, of each decline that `recording` confirms."""
    if (entry := history.get_recording(recording.pk)) is None:
        return {}
    declines = {}
    for trend in history.build_trends(entry.series_key):
        if entry in trend.recordings_since_baseline:
            values = trend.get_values_until(entry)
            if change := detect_new_decline(trend.quantity, values, trend.population_mdc, None):
                declines[trend.quantity.key] = describe_change(trend.quantity, change)
    return declines
