"""A clinician's changes to a recording, other than signing its review."""

from uuid import UUID

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.errors import ConflictError
from accounts.forms.conflicts import catch_conflict, warn_on_conflict
from accounts.http import get_post_data
from accounts.permissions import require_user
from gait.forms.corrections import CorrectionForm, ExclusionForm, RetractionForm
from gait.forms.entries import NoteForm
from gait.models import Recording
from gait.services import exclusions, retractions, reviews
from gait.services.corrections import reanalyze_recording
from gait.services.patient_record import add_entry
from gait.views.lookups import get_editable_recording_or_404
from gait.views.rendering import render_form_page


def exclude_recording(request: HttpRequest, recording_id: UUID) -> HttpResponse:
    recording = get_editable_recording_or_404(request, recording_id)
    form = ExclusionForm(get_post_data(request))
    if form.is_valid():
        with catch_conflict(form):
            exclusions.exclude_recording(
                recording=recording, reason=form.cleaned_data["reason"], user=require_user(request)
            )
            return redirect(recording)
    return _render_form(request, form, recording)


def retract_recording(request: HttpRequest, recording_id: UUID) -> HttpResponse:
    user = require_user(request)
    recording = get_editable_recording_or_404(request, recording_id)
    form = RetractionForm(get_post_data(request), user, recording)
    if form.is_valid():
        with catch_conflict(form):
            refiled_recording = retractions.retract_recording(
                recording=recording,
                reason=form.cleaned_data["reason"],
                user=user,
                owner=form.correct_patient,
                copies_self_reports=form.cleaned_data.get("copies_self_reports", False),
            )
            return redirect(refiled_recording or recording)
    return _render_form(request, form, recording)


def correct_recording(request: HttpRequest, recording_id: UUID) -> HttpResponse:
    recording = get_editable_recording_or_404(request, recording_id)
    form = CorrectionForm(get_post_data(request), recording)
    if form.is_valid():
        with catch_conflict(form):
            reanalyze_recording(
                recording=recording,
                corrections=form.get_corrections(),
                user=require_user(request),
                expected=form.snapshot,
            )
            return redirect(recording)
    return _render_form(request, form, recording)


@require_POST
def create_recording_note(request: HttpRequest, recording_id: UUID) -> HttpResponse:
    recording = get_editable_recording_or_404(request, recording_id)
    form = NoteForm(request.POST, recording.patient)
    if not form.is_valid():
        return _render_form(request, form, recording)
    form.instance.recording = recording
    add_entry(entry=form.instance, patient=recording.patient, user=require_user(request))
    return redirect(f"{recording.get_absolute_url()}#notes")


@require_POST
def apply_recording_action(request: HttpRequest, recording_id: UUID) -> HttpResponse:
    """Apply the state change that the submit button's `as` value selects."""
    user = require_user(request)
    recording = get_editable_recording_or_404(request, recording_id)
    with warn_on_conflict(request):
        match request.POST.get("as"):
            case "released" if recording.assessment:
                if request.POST.get("version") != str(recording.assessment.version):
                    raise ConflictError(reviews.STALE_RECORDING_MESSAGE)
                reviews.release_review(assessment=recording.assessment, user=user)
            case "withheld":
                reviews.withhold_review(recording=recording, user=user)
            case "included":
                exclusions.include_recording(recording=recording, user=user)
            case "baseline":
                exclusions.set_baseline(recording=recording, user=user)
            case "restored":
                retractions.restore_recording(recording=recording, user=user)
    return redirect(recording)


def _render_form(request: HttpRequest, form: BaseForm, recording: Recording) -> HttpResponse:
    return render_form_page(request, form, recording.patient, recording.get_absolute_url())
