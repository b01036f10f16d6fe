"""Patient lookups that check the requesting user's access."""

from uuid import UUID

from django.shortcuts import get_object_or_404

from accounts.models import Patient, User
from accounts.permissions import get_visible_patients
from accounts.services.patient_locks import check_upload_permission


def get_patient_or_404(user: User, patient_id: UUID) -> Patient:
    """Return the patient if `user` may see them."""
    return get_object_or_404(get_visible_patients(user), pk=patient_id)


def get_patient_for_upload(user: User, patient_id: UUID) -> Patient:
    """Return the patient if `user` may see them and upload a recording for them."""
    patient = get_patient_or_404(user, patient_id)
    check_upload_permission(user, patient)
    return patient
