"""Request the erasure of a patient's record, and review that request."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.forms.conflicts import catch_conflict, get_form_status
from accounts.http import get_post_data
from accounts.permissions import require_user
from gait.forms.erasure import ErasureDecisionForm, ErasureRequestForm
from gait.services.erasure import (
    decline_erasure,
    erase_patient,
    get_reviewable_erasure_requests,
    request_erasure,
)
from gait.views.lookups import get_own_or_treated_patient_or_404, get_writable_patient_or_404
from gait.views.rendering import render_form_page


def create_erasure_request(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    # The first lookup rejects emergency access, and the second rejects carers.
    get_writable_patient_or_404(request, patient_id)
    patient = get_own_or_treated_patient_or_404(request, patient_id)
    privacy_url = reverse("gait:patient_privacy", args=[patient_id])
    form = ErasureRequestForm(get_post_data(request))
    if not form.is_valid():
        return render_form_page(request, form, patient, privacy_url)
    request_erasure(patient=patient, user=require_user(request))
    return redirect(privacy_url)


def review_erasure_request(request: HttpRequest, erasure_id: UUID) -> HttpResponse:
    """Erase the record or decline. Admins use this page too, so it shows only the record number."""
    user = require_user(request)
    erasure_request = get_object_or_404(get_reviewable_erasure_requests(user), pk=erasure_id)
    assert erasure_request.patient
    record_number = erasure_request.patient.record_number
    form = ErasureDecisionForm(get_post_data(request), record_number)
    if form.is_valid():
        with catch_conflict(form):
            if form.cleaned_data["decision"] == "erase":
                erase_patient(request=erasure_request, user=user)
                messages.success(request, _("The record is erased."))
            else:
                decline_erasure(
                    request=erasure_request, user=user, answer=form.cleaned_data["answer"]
                )
                messages.success(request, _("The record is kept."))
            return redirect("gait:home")
    context = {"form": form, "erasure_request": erasure_request, "record_number": record_number}
    return render(
        request, "gait/erasure_request_review.html", context, status=get_form_status(form)
    )
