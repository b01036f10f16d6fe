"""Load the object that a URL identifies. A user without access gets 404, as for a missing row."""

from uuid import UUID

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from accounts.models import Patient
from accounts.permissions import (
    get_clinically_visible_patients,
    get_editable_patients,
    get_visible_patients,
    require_user,
)
from gait.models import Recording
from gait.permissions import can_view_model_card, get_editable_recordings, get_visible_recordings


def get_visible_patient_or_404(request: HttpRequest, patient_id: UUID) -> Patient:
    return get_object_or_404(get_visible_patients(require_user(request)), pk=patient_id)


def get_treated_patient_or_404(request: HttpRequest, patient_id: UUID) -> Patient:
    """Return a patient whose clinician-only pages the user can read, emergency access included."""
    return get_object_or_404(get_clinically_visible_patients(require_user(request)), pk=patient_id)


def get_own_or_treated_patient_or_404(request: HttpRequest, patient_id: UUID) -> Patient:
    """Return a patient for a data-subject right (access, export, erasure), which carers lack."""
    user = require_user(request)
    patients = get_visible_patients(user)
    if not user.is_clinician:
        patients = patients.filter(user=user)
    return get_object_or_404(patients, pk=patient_id)


def get_editable_patient_or_404(request: HttpRequest, patient_id: UUID) -> Patient:
    return get_object_or_404(get_editable_patients(require_user(request)), pk=patient_id)


def get_writable_patient_or_404(request: HttpRequest, patient_id: UUID) -> Patient:
    """Return a patient of the user's care team or household: emergency access does not count."""
    if require_user(request).is_clinician:
        return get_editable_patient_or_404(request, patient_id)
    return get_visible_patient_or_404(request, patient_id)


def get_visible_recording_or_404(request: HttpRequest, recording_id: UUID) -> Recording:
    return get_object_or_404(get_visible_recordings(require_user(request)), pk=recording_id)


def get_editable_recording_or_404(request: HttpRequest, recording_id: UUID) -> Recording:
    return get_object_or_404(get_editable_recordings(require_user(request)), pk=recording_id)


def require_model_card_access(request: HttpRequest) -> None:
    """Raise Http404 unless the user can view model cards and the model registry."""
    if not can_view_model_card(require_user(request)):
        raise Http404
