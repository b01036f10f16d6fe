"""The first step of every write to a patient's data: lock the patient row, then recheck access.

The patient row is locked before any row that belongs to it, and several patients are locked in
primary key order, so writes cannot deadlock. Locks last until the transaction ends.
"""

from collections.abc import Callable
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.errors import AccessEndedError, WriteForbiddenError
from accounts.models import Patient, User
from accounts.permissions import can_upload, get_editable_patients, get_visible_patients


def lock_patients(*patient_ids: UUID) -> dict[UUID, Patient]:
    """Lock and reload the patients. Raise `AccessEndedError` if one has been erased."""
    rows = Patient.objects.select_for_update(no_key=True).filter(pk__in=patient_ids)
    patients = {patient.pk: patient for patient in rows.order_by("pk")}
    if patients.keys() != set(patient_ids):
        raise AccessEndedError
    return patients


def lock_patient(patient_id: UUID) -> Patient:
    return lock_patients(patient_id)[patient_id]


def lock_visible_patient(patient_id: UUID, user: User) -> Patient:
    """Lock a patient for a write that the care team, the patient and their carers may make."""
    return _lock_permitted_patient(patient_id, user, get_visible_patients)


def lock_editable_patient(patient_id: UUID, user: User) -> Patient:
    """Lock a patient for a write that only the care team may make."""
    return _lock_permitted_patient(patient_id, user, get_editable_patients)


def lock_patient_for_upload(patient_id: UUID, user: User) -> Patient:
    """Lock a patient whom `user` can see, and recheck their permission to upload."""
    patient = lock_visible_patient(patient_id, user)
    check_upload_permission(user, patient)
    return patient


def check_upload_permission(user: User, patient: Patient) -> None:
    """Raise `WriteForbiddenError` unless `user` may upload a recording for `patient`."""
    if not can_upload(user, patient):
        raise WriteForbiddenError(
            _("This patient is not cleared to film at home, or has withdrawn their consent.")
        )


def reload_active_user(user: User) -> User:
    """Return a fresh copy of `user`. Raise `WriteForbiddenError` if inactive or deleted."""
    if not (reloaded_user := User.objects.filter(pk=user.pk, is_active=True).first()):
        raise WriteForbiddenError(_("This login is no longer active."))
    return reloaded_user


def _lock_permitted_patient(
    patient_id: UUID, user: User, get_permitted_patients: Callable[[User], QuerySet[Patient]]
) -> Patient:
    patient = lock_patient(patient_id)
    # A separate statement: under READ COMMITTED it sees what committed while the lock was awaited.
    if not get_permitted_patients(reload_active_user(user)).filter(pk=patient_id).exists():
        raise AccessEndedError
    return patient
