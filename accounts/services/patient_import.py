"""Add the valid rows of a patient list, all or none."""

from collections.abc import Sequence

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, connection, transaction
from django.utils.translation import gettext as _

from accounts.errors import AccessEndedError, ConflictError
from accounts.models import (
    AuditAction,
    AuditEvent,
    CareTeam,
    HeightMeasurement,
    Patient,
    Role,
    User,
)
from accounts.patient_import.duplicates import find_stored_conflicts
from accounts.patient_import.rows import PatientRow
from accounts.services import audit
from accounts.services.patient_locks import reload_active_user
from accounts.services.patients import get_or_create_default_team
from accounts.services.users import invite_user

_BATCH_SIZE = 1000


@transaction.atomic
def import_as_clinician(
    *, rows: Sequence[PatientRow], clinician: User, team: CareTeam | None, send_invitations: bool
) -> None:
    """Add `rows` to `team` or `clinician`'s default team, audited by the request's own event."""
    _acquire_import_lock()
    clinician = reload_active_user(clinician)
    team = team or get_or_create_default_team(clinician)
    if not team.clinicians.filter(pk=clinician.pk).exists():
        raise AccessEndedError(_("You are no longer in this care team. Nobody was added."))
    patients = _add_patients(rows, team, send_invitations=send_invitations)
    audit.mark_patients_accessed(*(patient.pk for patient in patients))


@transaction.atomic
def import_as_operator(
    *, rows: Sequence[PatientRow], team: CareTeam, send_invitations: bool
) -> None:
    """Add `rows` to `team` outside any request, with an audit event of their own."""
    _acquire_import_lock()
    patients = _add_patients(rows, team, send_invitations=send_invitations)
    AuditEvent.objects.create(
        action=AuditAction.CHANGE,
        what="import_patients",
        about=team.pk,
        patients=sorted(patient.pk for patient in patients),
    )


def _acquire_import_lock() -> None:
    """Serialize imports until commit. Two lists in different orders would otherwise deadlock."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended('patient_import', 0))")


def _add_patients(
    rows: Sequence[PatientRow], team: CareTeam, *, send_invitations: bool
) -> list[Patient]:
    conflict_error = ConflictError(
        _("Some of these patients have just been added, so nobody was added again.")
    )
    if find_stored_conflicts(rows):
        raise conflict_error
    patients = [_build_patient(row, team) for row in rows]
    users = [patient.user for patient in patients if patient.user]
    try:
        User.objects.bulk_create(users, _BATCH_SIZE)
        Patient.objects.bulk_create(patients, _BATCH_SIZE)
    except IntegrityError as error:
        # Adding a single patient does not take the import lock.
        raise conflict_error from error
    heights = [
        HeightMeasurement(patient=patient, height_cm=patient.height_cm)
        for patient in patients
        if patient.height_cm
    ]
    HeightMeasurement.objects.bulk_create(heights, _BATCH_SIZE)
    if send_invitations:
        for user in users:
            invite_user(user=user)
    return patients


def _build_patient(row: PatientRow, team: CareTeam) -> Patient:
    if row.errors or row.birth_date is None:
        raise ValueError(f"row {row.number} has errors and cannot be imported")
    patient = Patient(
        care_team=team,
        name=row.name,
        birth_date=row.birth_date,
        sex=row.sex,
        height_cm=row.height_cm,
        record_number=row.record_number,
        diagnosis=row.diagnosis,
        affected_side=row.affected_side,
    )
    patient.update_search_text()
    if row.email:
        patient.user = User(email=row.email, role=Role.PATIENT, password=make_password(None))
    return patient
