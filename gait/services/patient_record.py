"""Add and delete a record's entries, resolve its alerts, and transfer it to another care team."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.forms import model_to_dict
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import ConflictError
from accounts.models import CareTeam, Patient, Role, User
from accounts.services.patient_locks import lock_editable_patient
from accounts.services.snapshots import Snapshot, check_snapshot
from gait.models import Alert, AlertReason, Entry, Goal, Milestone, Note, Recording
from gait.models.follow_up import DECISION_REASONS
from gait.services.alerts import close_alerts
from gait.services.locking import lock_editable_recording
from gait.services.notifications import notify_alerts

# Two trials of a test can give the same time, so only an immediate repeat is a resubmission.
_RESUBMISSION_WINDOW = timedelta(seconds=10)


@transaction.atomic
def add_entry(*, entry: Entry, patient: Patient, user: User) -> bool:
    """Save `entry`. Return False, and save nothing, if it duplicates an existing entry.

    A goal replaces the patient's earlier goal for the same measure.
    """
    entry.patient = lock_editable_patient(patient.pk, user)
    entry.author = user
    if isinstance(entry, Note) and entry.recording:
        lock_editable_recording(entry.recording, user, allow_retracted=True)
    if _find_identical_entries(entry).exists():
        return False
    if isinstance(entry, Goal):
        patient.goals.filter(measure=entry.measure).soft_delete()
    entry.save()
    return True


def add_system_note(recording: Recording, user: User, text: str) -> None:
    """Add a note whose `text` describes `user`'s action on the locked `recording`."""
    Note.objects.create(patient=recording.patient, recording=recording, author=user, text=text)


@transaction.atomic
def soft_delete_entry(*, patient: Patient, model: type[Entry], entry_id: UUID, user: User) -> None:
    patient = lock_editable_patient(patient.pk, user)
    model.objects.filter(patient=patient, pk=entry_id).soft_delete()


@transaction.atomic
def resolve_alert(*, patient: Patient, alert_id: UUID, user: User) -> None:
    """Close the alert, unless its reason is one of `DECISION_REASONS`."""
    patient = lock_editable_patient(patient.pk, user)
    close_alerts(patient.alerts.filter(pk=alert_id).exclude(reason__in=DECISION_REASONS), user)


def get_staffed_teams() -> QuerySet[CareTeam]:
    """Return the care teams that have an active clinician."""
    return CareTeam.objects.filter(
        clinicians__is_active=True, clinicians__role=Role.CLINICIAN
    ).distinct()


@transaction.atomic
def transfer_patient(
    *, patient: Patient, team: CareTeam, note: str, user: User, expected: Snapshot | None = None
) -> None:
    """Move `patient` and their open alerts to `team`. The previous team loses access."""
    patient = lock_editable_patient(patient.pk, user)
    if patient.care_team_id == team.pk:
        raise ConflictError(_("This record has already been handed over to %s.") % team)
    check_snapshot(expected, {"care_team": patient.care_team_id})
    if not get_staffed_teams().filter(pk=team.pk).exists():
        raise ConflictError(_("That team has no active clinician."))
    params = {"old": patient.care_team, "new": team, "note": note}
    text = _("Handed over from %(old)s to %(new)s. %(note)s") % params
    patient.notes.create(author=user, text=text.strip())
    patient.care_team = team
    patient.save(update_fields=["care_team"])
    alert = Alert.objects.create(patient=patient, reason=AlertReason.HANDED_OVER, detail=note)
    notify_alerts([alert])


def _find_identical_entries(entry: Entry) -> QuerySet[Entry]:
    values = model_to_dict(entry, exclude=["created_at"])
    identical = type(entry).objects.filter(**values)
    if isinstance(entry, Goal | Milestone):
        return identical
    return identical.filter(created_at__gt=timezone.now() - _RESUBMISSION_WINDOW)
