"""The care tab of a patient's record: walk request, carers, care team and shared reports."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.forms.conflicts import catch_conflict
from accounts.http import get_post_data, paginate
from accounts.models import Patient
from accounts.permissions import get_care_team_clinicians, require_user
from accounts.services.patients import add_carer, remove_carer
from gait.forms.care import AddCarerForm, PatientTransferForm, WalkRequestForm
from gait.services import patient_record, walk_requests
from gait.views.lookups import get_editable_patient_or_404, get_treated_patient_or_404
from gait.views.rendering import render_form_page


@require_safe
def show_care(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = get_treated_patient_or_404(request, patient_id)
    context = {
        "patient": patient,
        "clinicians": get_care_team_clinicians(patient),
        "reports": paginate(request, patient.shared_reports.select_related("assessment")),
    }
    return render(request, "gait/patient_care.html", context)


def update_walk_request(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = get_editable_patient_or_404(request, patient_id)
    form = WalkRequestForm(get_post_data(request), patient)
    if form.is_valid():
        with catch_conflict(form):
            walk_requests.save_walk_request(
                patient=patient,
                values=form.cleaned_data,
                user=require_user(request),
                expected=form.snapshot,
            )
            messages.success(request, _("Saved."))
            return redirect(_get_care_url(patient))
    return render_form_page(request, form, patient, _get_care_url(patient))


@require_POST
def cancel_walk_request(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = get_editable_patient_or_404(request, patient_id)
    walk_requests.cancel_walk_request(patient=patient, user=require_user(request))
    return redirect(_get_care_url(patient))


def create_carer(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = get_editable_patient_or_404(request, patient_id)
    form = AddCarerForm(get_post_data(request))
    if form.is_valid():
        with catch_conflict(form):
            is_added = add_carer(
                patient=patient,
                email=form.cleaned_data["email"],
                name=form.cleaned_data["name"],
                user=require_user(request),
            )
            if is_added:
                messages.success(request, _("An invitation is on its way."))
            else:
                messages.info(request, _("They are already a carer for this patient."))
            return redirect(_get_care_url(patient))
    return render_form_page(request, form, patient, _get_care_url(patient))


@require_POST
def delete_carer(request: HttpRequest, patient_id: UUID, entry_id: UUID) -> HttpResponse:
    """End the access of the carer whose user ID is `entry_id`."""
    patient = get_editable_patient_or_404(request, patient_id)
    if carer := patient.carers.filter(pk=entry_id).first():
        remove_carer(patient=patient, carer=carer, user=require_user(request))
    return redirect(_get_care_url(patient))


def transfer_patient(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = get_editable_patient_or_404(request, patient_id)
    form = PatientTransferForm(get_post_data(request), patient)
    if form.is_valid():
        with catch_conflict(form):
            patient_record.transfer_patient(
                patient=patient,
                team=form.cleaned_data["team"],
                note=form.cleaned_data["note"],
                user=require_user(request),
                expected=form.snapshot,
            )
            messages.success(request, _("Handed over to %s.") % form.cleaned_data["team"])
            return redirect("gait:home")
    return render_form_page(request, form, patient, _get_care_url(patient))


def _get_care_url(patient: Patient) -> str:
    return reverse("gait:patient_care", args=[patient.pk])
