"""A recording's detail page, and the review, retry and clarification forms that it posts."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.errors import ConflictError
from accounts.forms.conflicts import warn_on_conflict
from accounts.http import paginate
from accounts.models import User
from accounts.permissions import can_upload, get_active_emergency_accesses, require_user
from gait.forms.clarification import ClarificationForm
from gait.forms.entries import NoteForm
from gait.forms.reviews import ReviewForm
from gait.models import AlertReason, Assessment, Recording
from gait.permissions import (
    get_assessment_version_or_404,
    get_visible_condition,
    get_visible_review,
)
from gait.presenters.changes import PATIENT_MEASURE_TEXTS
from gait.presenters.explanation import build_explanation_context
from gait.presenters.gait_types import describe_gait_type, get_patient_description
from gait.presenters.measure_tables import build_measure_sections, get_readings
from gait.presenters.player import build_player
from gait.services import corrections
from gait.services.correction_rules import get_answerable_question
from gait.services.reviews import sign_review
from gait.views.lookups import get_editable_recording_or_404, get_visible_recording_or_404
from gait.views.rendering import ALERTS_PER_PAGE, HtmxHttpRequest


@require_safe
def show_recording(request: HtmxHttpRequest, recording_id: UUID) -> HttpResponse:
    """Render the page. An htmx poll gets 204 while the status is `shown`, then a reload."""
    recording = get_visible_recording_or_404(request, recording_id)
    if request.htmx:
        if not recording.is_unfinished:
            return HttpResponseClientRefresh()
        if request.GET.get("shown") == recording.status:
            return HttpResponse(status=204)
    return _render_recording(request, recording)


@require_POST
def create_review(request: HttpRequest, recording_id: UUID) -> HttpResponse:
    """Sign or amend the review. After an error or a conflict, render the input again."""
    recording = get_editable_recording_or_404(request, recording_id)
    if not recording.assessment:
        raise Http404
    form = ReviewForm(recording.assessment, request.POST)
    conflict = None
    if form.is_valid():
        try:
            form.check_version()
            sign_review(
                assessment=recording.assessment,
                review=form.instance,
                user=require_user(request),
                release=form.cleaned_data["release"],
                amends=form.cleaned_data["amends"],
            )
        except ConflictError as error:
            conflict = error
        else:
            return redirect(recording)
    # Reload the recording, so that the page shows the state that caused the conflict.
    recording = get_editable_recording_or_404(request, recording_id)
    if recording.retracted_at:
        raise ConflictError(_("This walk has been retracted."))
    if conflict:
        messages.warning(request, str(conflict))
    assert recording.assessment
    status = 409 if form.is_valid() else 400
    return _render_recording(request, recording, form.copy_for(recording.assessment), status)


@require_POST
def retry_analysis(request: HttpRequest, recording_id: UUID) -> HttpResponse:
    recording = get_visible_recording_or_404(request, recording_id)
    with warn_on_conflict(request):
        corrections.retry_recording(recording=recording, user=require_user(request))
    return redirect(recording)


@require_POST
def answer_question(request: HttpRequest, recording_id: UUID) -> HttpResponse:
    """Apply the answer. The detail page then shows the outcome, or the question still open."""
    user = require_user(request)
    recording = get_visible_recording_or_404(request, recording_id)
    question = get_answerable_question(user, recording)
    form = ClarificationForm(question, request.POST) if question else None
    with warn_on_conflict(request):
        if form is None or not form.is_valid():
            raise ConflictError(_("Your answer was not used: that question is no longer open."))
        corrections.answer_question(recording=recording, answers=form.cleaned_data, user=user)
    return redirect(recording)


def _render_recording(
    request: HttpRequest,
    recording: Recording,
    bound_review_form: ReviewForm | None = None,
    status: int = 200,
) -> HttpResponse:
    user = require_user(request)
    assessment = get_assessment_version_or_404(user, recording, request.GET.get("version"))
    is_read_only = (
        user.is_clinician
        and get_active_emergency_accesses(user).filter(patient=recording.patient).exists()
    )
    context: dict[str, object] = {
        "recording": recording,
        "patient": recording.patient,
        "assessment": assessment,
        "player": build_player(user, recording, assessment),
        "can_upload": not is_read_only and can_upload(user, recording.patient),
    }
    if not is_read_only and (question := get_answerable_question(user, recording)):
        context["clarification_form"] = ClarificationForm(question)
    if assessment:
        context["measure_sections"] = build_measure_sections(assessment)
    if not user.is_clinician:
        context |= _build_household_context(user, recording, assessment)
        return render(request, "gait/recording_detail_household.html", context)
    if assessment:
        context |= _build_clinician_context(recording, assessment, bound_review_form)
    open_alerts = recording.alerts.filter_open().exclude(reason=AlertReason.REVIEW)
    context |= {
        "note_form": NoteForm(None, recording.patient),
        "notes": paginate(request, recording.notes.select_related("author"), "notes"),
        "alerts": paginate(request, open_alerts, "alerts", ALERTS_PER_PAGE),
    }
    if is_read_only:
        context["can_review"] = False
    return render(request, "gait/recording_detail.html", context, status=status)


def _build_household_context(
    user: User, recording: Recording, assessment: Assessment | None
) -> dict[str, object]:
    """Return what a patient or carer sees: headline measures, and any released review."""
    readings = get_readings(assessment, PATIENT_MEASURE_TEXTS) if assessment else []
    context: dict[str, object] = {
        "headline_readings": [
            (reading, *PATIENT_MEASURE_TEXTS[reading.key][:2]) for reading in readings
        ]
    }
    released = recording.released
    if released and (review := get_visible_review(user, released)):
        context |= {
            "review": review,
            "findings_assessment": released,
            "gait_type_description": get_patient_description(review.gait_type),
            "condition": get_visible_condition(user, released),
        }
    return context


def _build_clinician_context(
    recording: Recording, assessment: Assessment, bound_review_form: ReviewForm | None
) -> dict[str, object]:
    is_current_version = assessment.pk == recording.assessment_id
    earlier_recordings = (
        recording.patient.recordings.exclude_retracted()
        .filter_assessed()
        .filter(walked_at__lt=recording.walked_at)
    )
    # A bound form stays on the page during a re-analysis, so that its input is not lost.
    can_review = (
        is_current_version
        and not recording.retracted_at
        and (bound_review_form is not None or not recording.is_unfinished)
    )
    return {
        "is_current_version": is_current_version,
        "findings_assessment": assessment,
        "review": assessment.signed_review,
        "review_form": bound_review_form or ReviewForm(assessment),
        "can_review": can_review,
        "all_versions": recording.assessments.select_related("review"),
        "previous_assessment_id": earlier_recordings.values_list("assessment", flat=True).first(),
        "flagged_measure_keys": {finding.get("measure") for finding in assessment.findings},
        "gait_type": describe_gait_type(assessment.predicted_gait_type),
        **build_explanation_context(assessment, get_readings(assessment)),
    }
