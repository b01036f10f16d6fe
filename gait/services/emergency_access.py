"""Grant break-glass access: temporary read access to a patient outside the clinician's teams."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.mail.kinds import MailKind
from accounts.mail.outbox import queue_mail
from accounts.models import EmergencyAccess, Patient, User
from accounts.permissions import (
    get_active_admins,
    get_active_emergency_accesses,
    get_care_team_clinicians,
)
from accounts.services.patient_locks import lock_patient, reload_active_user
from gait.models import Alert, AlertReason

EMERGENCY_ACCESS_HOURS = 4


@transaction.atomic
def grant_emergency_access(*, patient: Patient, clinician: User, reason: str) -> EmergencyAccess:
    """Grant the access, and notify the admins and the care team. Idempotent for one `reason`."""
    patient = lock_patient(patient.pk)
    clinician = reload_active_user(clinician)
    active_accesses = get_active_emergency_accesses(clinician)
    if access := active_accesses.filter(patient=patient, reason=reason).first():
        return access
    expires_at = timezone.now() + timedelta(hours=EMERGENCY_ACCESS_HOURS)
    access = patient.emergencies.create(clinician=clinician, reason=reason, expires_at=expires_at)
    Alert.objects.create(
        patient=patient, reason=AlertReason.EMERGENCY, detail=f"{clinician}: {reason}"
    )
    for admin in get_active_admins():
        queue_mail(MailKind.OVERSIGHT, admin, reverse("admin:accounts_emergencyaccess_changelist"))
    for team_clinician in get_care_team_clinicians(patient):
        queue_mail(MailKind.OVERSIGHT, team_clinician, patient.get_absolute_url())
    return access
