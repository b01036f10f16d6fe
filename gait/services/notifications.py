"""Choose the recipients of result, alert, reminder and digest mail, and queue it."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.mail.kinds import MailKind
from accounts.mail.outbox import queue_mail
from accounts.models import AlertFrequency, Consent, Role, User
from accounts.permissions import get_care_team_clinicians, get_household_users, get_visible_patients
from gait.models import Alert, Assessment, Recording, RecordingStatus, WalkRequest
from gait.services.worklist import filter_needing_attention

# Days after the due date on which a reminder is sent.
_REMINDER_OFFSETS_DAYS = (0, 3, 7)
# Hours in the recipient's time zone.
_REMINDER_HOURS = range(9, 20)
_DIGEST_HOURS = range(7, 20)


def notify_outcome(recording: Recording, alerts: Sequence[Alert]) -> None:
    """Mail the outcome of `recording`'s analysis to the household and the care team.

    A clinician who is mailed about `alerts` gets no separate mail about the outcome.
    """
    patient = recording.patient
    path = recording.get_absolute_url()
    is_done = recording.status == RecordingStatus.DONE
    kind = MailKind.RESULT_READY if is_done else MailKind.RETAKE_NEEDED
    deduplication_key = f"{recording.pk} {recording.reason_code}"
    alerted_users = notify_alerts(alerts)
    for user in (*get_household_users(patient), *get_care_team_clinicians(patient)):
        if user not in alerted_users:
            queue_mail(kind, user, path, deduplication_key=deduplication_key)


def notify_duplicate(recording: Recording) -> None:
    """Tell the uploader that `recording` is a copy of an earlier recording."""
    if recording.uploaded_by and not recording.is_import:
        queue_mail(
            MailKind.RETAKE_NEEDED,
            recording.uploaded_by,
            recording.get_absolute_url(),
            deduplication_key=f"{recording.pk} copy",
        )


def notify_alerts(alerts: Sequence[Alert]) -> list[User]:
    """Queue one mail per clinician for all of one patient's `alerts`. Return the recipients."""
    if not alerts:
        return []
    # The newest alert's ID is the deduplication key, so raising it again sends no second mail.
    newest = max(alerts, key=lambda alert: alert.created_at)
    path = (newest.recording or newest.patient).get_absolute_url()
    return [
        clinician
        for clinician in get_care_team_clinicians(newest.patient)
        if queue_mail(MailKind.ALERT, clinician, path, deduplication_key=newest.pk)
    ]


def notify_release(assessment: Assessment) -> None:
    """Tell the patient and their carers that the review of `assessment` was released."""
    path = assessment.recording.get_absolute_url()
    for user in get_household_users(assessment.recording.patient):
        queue_mail(MailKind.RELEASED, user, path, deduplication_key=assessment.pk)


def send_reminders() -> None:
    """Queue reminders for the latest due date of each walk request, even if others were missed."""
    now = timezone.now()
    # An upper bound on the current date in any time zone.
    tomorrow = timezone.localdate(now + timedelta(days=1))
    min_due_on = tomorrow - timedelta(days=_REMINDER_OFFSETS_DAYS[-1] + 4)
    requests = (
        WalkRequest.objects.filter(due_on__lte=tomorrow, patient__films_at_home=True)
        .filter(Q(every_days__gt=0) | Q(due_on__gte=min_due_on))
        .exclude(patient__in=Recording.objects.filter_unfinished().values("patient"))
        .select_related("patient__user")
        .prefetch_related("patient__carers")
    )
    for request in requests:
        patient = request.patient
        if request.get_latest_due_date(tomorrow) < min_due_on:
            continue
        if patient.get_consent(Consent.Purpose.CARE) is False:
            continue
        for user in get_household_users(patient):
            local_now = now.astimezone(user.effective_time_zone)
            due_on = request.get_latest_due_date(local_now.date())
            days_since_due = (local_now.date() - due_on).days
            elapsed_offsets = [days for days in _REMINDER_OFFSETS_DAYS if days <= days_since_due]
            if elapsed_offsets and due_on >= min_due_on and local_now.hour in _REMINDER_HOURS:
                queue_mail(
                    MailKind.REMINDER,
                    user,
                    patient.get_absolute_url(),
                    deduplication_key=f"{patient.pk} {due_on} {elapsed_offsets[-1]}",
                )


def send_digests() -> None:
    """Queue today's digest for each subscribed clinician whose worklist is not empty."""
    subscribers = User.objects.filter(
        role=Role.CLINICIAN, is_active=True, mail_alerts=AlertFrequency.DAILY
    )
    for user in subscribers:
        local_now = timezone.localtime(timezone=user.effective_time_zone)
        if local_now.hour not in _DIGEST_HOURS:
            continue
        if filter_needing_attention(get_visible_patients(user)).exists():
            path = reverse("gait:home")
            queue_mail(MailKind.DIGEST, user, path, deduplication_key=local_now.date())
