"""The privacy tab of a patient's record: consent, the access log and the data export."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.forms.conflicts import catch_conflict
from accounts.http import get_post_data, paginate
from accounts.models import Consent, User
from accounts.permissions import require_user
from accounts.services.consent import record_consent
from gait.forms.consent import ConsentForm
from gait.reports.archive import stream_archive
from gait.services.access_log import get_access_log
from gait.services.erasure import get_reviewable_erasure_requests
from gait.views.lookups import get_own_or_treated_patient_or_404, get_writable_patient_or_404
from gait.views.rendering import render_form_page

_EMERGENCY_ACCESSES_PER_PAGE = 10


@require_safe
def show_privacy(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    user = require_user(request)
    patient = get_own_or_treated_patient_or_404(request, patient_id)
    page: Any = paginate(request, get_access_log(patient, user))
    users_by_id = User.objects.in_bulk([access["actor"] for access in page if access["actor"]])
    emergency_accesses = patient.emergencies.select_related("clinician")
    erasure_request = patient.erasures.first()
    can_review_erasure = (
        erasure_request is not None
        and get_reviewable_erasure_requests(user).filter(pk=erasure_request.pk).exists()
    )
    context = {
        "patient": patient,
        "consents": [
            (label, patient.consents.filter(purpose=purpose).first())
            for purpose, label in Consent.Purpose.choices
        ],
        "page": page,
        "accesses": [(access, users_by_id.get(access["actor"])) for access in page],
        "emergency_accesses": paginate(
            request, emergency_accesses, "emergencies", _EMERGENCY_ACCESSES_PER_PAGE
        ),
        "erasure_request": erasure_request,
        "can_review_erasure": can_review_erasure,
    }
    return render(request, "gait/patient_privacy.html", context)


def update_consent(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    """Record consent. With the `filming` query parameter, consent to care leads to the upload."""
    user = require_user(request)
    patient = get_writable_patient_or_404(request, patient_id)
    is_before_upload = "filming" in request.GET
    can_view_privacy = user.is_clinician or user == patient.user
    if can_view_privacy and not is_before_upload:
        back_url = reverse("gait:patient_privacy", args=[patient.pk])
    else:
        back_url = patient.get_absolute_url()
    form = ConsentForm(get_post_data(request), patient, user)
    if form.is_valid():
        with catch_conflict(form):
            record_consent(
                patient_id=patient.pk, answers=form.cleaned_data, user=user, expected=form.snapshot
            )
            if is_before_upload and form.cleaned_data[Consent.Purpose.CARE]:
                return redirect("gait:recording_create", patient.pk)
            messages.success(request, _("Saved."))
            return redirect(back_url)
    return render_form_page(request, form, patient, back_url)


@require_POST
def export_patient(request: HttpRequest, patient_id: UUID) -> StreamingHttpResponse:
    """Stream the patient's record as a ZIP archive."""
    chunks = stream_archive(request, get_own_or_treated_patient_or_404(request, patient_id))
    headers = {"Content-Disposition": 'attachment; filename="gait-record.zip"'}
    return StreamingHttpResponse(chunks, "application/zip", headers=headers)
