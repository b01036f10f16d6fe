"""Views that create, edit and invite a patient."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.forms.conflicts import catch_conflict, get_form_status, warn_on_conflict
from accounts.forms.patients import PatientForm
from accounts.http import get_post_data
from accounts.models import Patient, User
from accounts.permissions import get_editable_patients, require_clinician
from accounts.services.patients import create_patient, invite_patient, update_patient


def edit_patient(request: HttpRequest, patient_id: UUID | None = None) -> HttpResponse:
    """Edit the patient with `patient_id`, or create one if it is None."""
    user = require_clinician(request)
    patient = get_object_or_404(get_editable_patients(user), pk=patient_id) if patient_id else None
    form = PatientForm(get_post_data(request), instance=patient, clinician=user)
    if form.is_valid():
        with catch_conflict(form):
            saved_patient, changed_fields = _save_patient(form, patient_id, user)
            is_invited = "email" in changed_fields and saved_patient.user
            messages.success(
                request, _("Saved. An invitation is on its way.") if is_invited else _("Saved.")
            )
            return redirect(saved_patient)
    context = {"form": form, "patient": patient}
    return render(request, "accounts/patient_form.html", context, status=get_form_status(form))


@require_POST
def resend_invitation(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    user = require_clinician(request)
    patient = get_object_or_404(get_editable_patients(user), pk=patient_id)
    with warn_on_conflict(request):
        invite_patient(patient_id=patient.pk, user=user)
        messages.success(request, _("A new invitation is on its way."))
    return redirect(patient)


def _save_patient(
    form: PatientForm, patient_id: UUID | None, user: User
) -> tuple[Patient, set[str]]:
    """Return the created or updated patient, and the names of the fields that were written."""
    details = dict(form.cleaned_data)
    is_height_remeasured = details.pop("is_height_remeasured", False)
    if not patient_id:
        return create_patient(details=details, user=user), set(details)
    return update_patient(
        patient_id=patient_id,
        details=details,
        user=user,
        expected=form.snapshot,
        is_height_remeasured=is_height_remeasured,
    )
