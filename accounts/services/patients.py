"""Create and update patients, their users and their carers."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.contrib.admin.models import LogEntry
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import EMAIL_IN_USE_MESSAGE, ConflictError
from accounts.mail.kinds import MailKind
from accounts.mail.outbox import queue_mail
from accounts.models import CareTeam, Patient, Role, User
from accounts.permissions import HOUSEHOLD_ROLES
from accounts.services.heights import record_height
from accounts.services.patient_locks import lock_editable_patient, reload_active_user
from accounts.services.snapshots import Snapshot, check_snapshot, get_changes
from accounts.services.user_locks import lock_user
from accounts.services.users import invite_user
from accounts.signals.definitions import access_ended, birth_date_changed

DETAIL_FIELDS = (
    "name",
    "birth_date",
    "sex",
    "height_cm",
    "record_number",
    "diagnosis",
    "affected_side",
    "email",
    "films_at_home",
    "care_team",
)


def get_details(patient: Patient) -> dict[str, object]:
    """Return `patient`'s current value for each of `DETAIL_FIELDS`."""
    attribute_names = {"email": "login_email", "care_team": "care_team_id"}
    return {name: getattr(patient, attribute_names.get(name, name)) for name in DETAIL_FIELDS}


@transaction.atomic
def create_patient(*, details: Mapping[str, Any], user: User) -> Patient:
    """Create a patient from `DETAIL_FIELDS` values. An `email` gets a user and an invitation."""
    user = reload_active_user(user)
    patient = Patient()
    team = details.get("care_team") or get_or_create_default_team(user)
    _apply_details(patient, {**details, "care_team": team}, user)
    return patient


@transaction.atomic
def update_patient(
    *,
    patient_id: UUID,
    details: Mapping[str, Any],
    user: User,
    expected: Snapshot | None = None,
    is_height_remeasured: bool = False,
) -> tuple[Patient, set[str]]:
    """Write the `details` that differ. Return the patient and the names of the changed fields."""
    patient = lock_editable_patient(patient_id, user)
    current = get_details(patient)
    if changes := get_changes(details, current):
        check_snapshot(expected, current)
        _apply_details(patient, changes, user)
    if is_height_remeasured and patient.height_cm:
        record_height(patient, patient.height_cm, timezone.localdate())
    if "birth_date" in changes:
        birth_date_changed.send(Patient, patient=patient)
    return patient, set(changes)


@transaction.atomic
def invite_patient(*, patient_id: UUID, user: User) -> None:
    patient = lock_editable_patient(patient_id, user)
    if not patient.user:
        raise ConflictError(_("No invitation was sent: this patient has no email address."))
    _check_user_active(patient.user)
    invite_user(user=patient.user)


@transaction.atomic
def add_carer(*, patient: Patient, email: str, name: str, user: User) -> bool:
    """Make `email` a carer of `patient`. Return False, and send nothing, if it already is."""
    patient = lock_editable_patient(patient.pk, user)
    if email == patient.login_email:
        raise ConflictError(_("This is the patient's own address."))
    if patient.carers.filter(email=email).exists():
        return False
    carer = _grant_access(email, Role.CARER, patient)
    User.objects.filter(pk=carer.pk, name="").update(name=name)
    patient.carers.add(carer)
    return True


@transaction.atomic
def remove_carer(*, patient: Patient, carer: User, user: User) -> None:
    patient = lock_editable_patient(patient.pk, user)
    patient.carers.remove(carer)
    access_ended.send(Patient, address=carer.email, patient=patient)
    delete_user_if_unused(carer)


@transaction.atomic
def get_or_create_default_team(clinician: User) -> CareTeam:
    """Return `clinician`'s first care team by name. Create one if they have none."""
    if team := clinician.care_teams.first():
        return team
    # The lock keeps two concurrent requests from creating a team each.
    lock_user(clinician.pk)
    if not (team := clinician.care_teams.first()):
        team = CareTeam.objects.create(name=f"Team of {clinician}"[:255])
        team.clinicians.add(clinician)
    return team


def delete_user_if_unused(user: User) -> bool:
    """Delete `user` unless they are a patient or a carer. Return whether they no longer exist.

    Deletion ends their links and sessions. A user who remains only as a carer gets that role.
    """
    locked_user = lock_user(user.pk)
    if not locked_user:
        return True
    if Patient.objects.filter(user=locked_user).exists():
        return False
    if locked_user.cares_for.exists():
        User.objects.filter(pk=locked_user.pk).update(role=Role.CARER)
        return False
    # The admin site's history contains the address.
    LogEntry.objects.filter(object_id=str(locked_user.pk)).delete()
    locked_user.delete()
    return True


def _apply_details(patient: Patient, details: Mapping[str, Any], user: User) -> None:
    """Save `details` on `patient`. A new `email` moves access to that address's user."""
    team = details.get("care_team")
    if team and not user.care_teams.filter(pk=team.pk).exists():
        raise ConflictError(_("You are no longer a member of that care team."))
    for name in details.keys() - {"email"}:
        setattr(patient, name, details[name])
    previous_user = patient.user if "email" in details else None
    if "email" in details:
        email = details["email"]
        patient.user = _grant_access(email, Role.PATIENT, patient) if email else None
    with _translate_duplicate_record_number():
        patient.save()
    if details.get("height_cm"):
        record_height(patient, details["height_cm"], timezone.localdate())
    if previous_user:
        access_ended.send(Patient, address=previous_user.email, patient=patient)
        delete_user_if_unused(previous_user)


@contextmanager
def _translate_duplicate_record_number() -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        raise ConflictError(_("Another patient has this record number.")) from error


def _grant_access(email: str, role: Role, patient: Patient) -> User:
    """Return the locked user for `email`, created if necessary, and mail them.

    One user can be a patient and also another patient's carer.
    """
    user, _created = User.objects.select_for_update(no_key=True).get_or_create(
        email=email, defaults={"role": role, "password": make_password(None)}
    )
    is_other_patient = role == Role.PATIENT and Patient.objects.filter(user=user).exists()
    if user.role not in HOUSEHOLD_ROLES or is_other_patient:
        raise ConflictError(str(EMAIL_IN_USE_MESSAGE))
    _check_user_active(user)
    if role == Role.PATIENT and user.role != role:
        user.role = role
        user.save(update_fields=["role"])
    if user.has_usable_password():
        queue_mail(MailKind.ACCESS_GIVEN, user, patient.get_absolute_url())
    else:
        invite_user(user=user)
    return user


def _check_user_active(user: User) -> None:
    if not user.is_active:
        raise ConflictError(
            _("No invitation was sent: this login is deactivated. An admin can reactivate it.")
        )
