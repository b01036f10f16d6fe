"""Send a link to a report by email, revoke it, and serve the page that it opens."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.errors import ConflictError
from accounts.forms.conflicts import catch_conflict
from accounts.http import get_post_data
from accounts.models import Patient
from accounts.permissions import require_user
from accounts.services import audit
from gait.forms.sharing import ShareAssessmentReportForm, ShareProgressReportForm, ShareReportForm
from gait.models import Recording
from gait.services import sharing
from gait.services.report_disclosure import find_shared_report, get_shareable_assessment
from gait.services.reviews import STALE_RECORDING_MESSAGE
from gait.views.lookups import get_editable_patient_or_404, get_editable_recording_or_404
from gait.views.rendering import render_form_page


def send_progress_report(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = get_editable_patient_or_404(request, patient_id)
    form = ShareProgressReportForm(get_post_data(request), patient)
    return _handle_share_form(request, form, patient, recording=None)


def send_assessment_report(request: HttpRequest, recording_id: UUID) -> HttpResponse:
    recording = get_editable_recording_or_404(request, recording_id)
    # The service checks a posted snapshot instead, so that a conflict keeps the typed address.
    if "snapshot" not in request.POST:
        try:
            _check_requested_version(request, recording)
        except ConflictError as error:
            messages.warning(request, str(error))
            return redirect(recording)
    form = ShareAssessmentReportForm(get_post_data(request), recording)
    return _handle_share_form(request, form, recording.patient, recording)


def _check_requested_version(request: HttpRequest, recording: Recording) -> None:
    """Raise ConflictError unless the `version` query parameter is the shareable assessment's."""
    assessment = get_shareable_assessment(recording)
    if recording.retracted_at or request.GET.get("version") != str(assessment.version):
        raise ConflictError(STALE_RECORDING_MESSAGE)


def _handle_share_form(
    request: HttpRequest, form: ShareReportForm, patient: Patient, recording: Recording | None
) -> HttpResponse:
    care_url = reverse("gait:patient_care", args=[patient.pk])
    if form.is_valid():
        with catch_conflict(form):
            sharing.send_report(
                patient=patient,
                recording=recording,
                address=form.cleaned_data["address"],
                valid_days=form.cleaned_data["days"],
                user=require_user(request),
                is_for_household=form.cleaned_data["reader"] == "household",
                series_key=form.cleaned_data.get("like"),
                expected=form.snapshot,
            )
            messages.success(request, _("The link is on its way."))
            return redirect(care_url)
    return render_form_page(request, form, patient, care_url)


@require_POST
def revoke_report(request: HttpRequest, patient_id: UUID, entry_id: UUID) -> HttpResponse:
    patient = get_editable_patient_or_404(request, patient_id)
    sharing.revoke_report(patient=patient, report_id=entry_id, user=require_user(request))
    return redirect("gait:patient_care", patient.pk)


@login_not_required
def show_shared_report(request: HttpRequest, token: str) -> HttpResponseBase:
    """Render the link's landing page. Only a POST returns the PDF: mail scanners send GET."""
    report = find_shared_report(token)
    if report is None:
        raise Http404
    if request.method == "POST" or not report.is_open:
        audit.mark_patients_accessed(report.patient_id)
    if report.is_open and request.method == "POST":
        sharing.mark_report_opened(report=report)
        return FileResponse(report.pdf.open("rb"), as_attachment=True, filename="gait-report.pdf")
    status = 200 if report.is_open else 410
    return render(request, "gait/shared_report_detail.html", {"report": report}, status=status)
