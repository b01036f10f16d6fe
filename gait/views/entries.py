"""The entries of a patient's record: notes, goals, milestones and timed tests."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.http import get_post_data, get_referring_page, paginate
from accounts.permissions import require_user
from gait.forms.entries import ClinicTestForm, GoalForm, MilestoneForm, NoteForm
from gait.services.patient_record import add_entry, soft_delete_entry
from gait.views.lookups import get_editable_patient_or_404, get_treated_patient_or_404
from gait.views.rendering import render_form_page

# By the `kind` segment of the URL.
_FORM_CLASSES = {
    "note": NoteForm,
    "goal": GoalForm,
    "event": MilestoneForm,
    "test": ClinicTestForm,
}


@require_safe
def list_entries(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = get_treated_patient_or_404(request, patient_id)
    milestones = patient.milestones.exclude_deleted().reverse()
    clinic_tests = patient.clinictests.exclude_deleted().reverse()
    context = {
        "patient": patient,
        "form": NoteForm(None, patient),
        "page": paginate(request, patient.notes.select_related("author", "recording")),
        "goals": patient.goals.exclude_deleted(),
        "milestones": paginate(request, milestones, "events"),
        "clinic_tests": paginate(request, clinic_tests, "tests"),
    }
    return render(request, "gait/entry_list.html", context)


def create_entry(request: HttpRequest, patient_id: UUID, kind: str) -> HttpResponse:
    patient = get_editable_patient_or_404(request, patient_id)
    form = _get_form_class_or_404(kind)(get_post_data(request), patient)
    list_url = reverse("gait:entry_list", args=[patient.pk])
    if not form.is_valid():
        return render_form_page(request, form, patient, list_url)
    if add_entry(entry=form.instance, patient=patient, user=require_user(request)):
        messages.success(request, _("Saved."))
    else:
        messages.info(request, _("The same entry was already saved, so it was not added again."))
    return redirect(list_url)


@require_POST
def delete_entry(request: HttpRequest, patient_id: UUID, kind: str, entry_id: UUID) -> HttpResponse:
    patient = get_editable_patient_or_404(request, patient_id)
    model = _get_form_class_or_404(kind).Meta.model
    soft_delete_entry(patient=patient, model=model, entry_id=entry_id, user=require_user(request))
    return redirect(get_referring_page(request, reverse("gait:entry_list", args=[patient.pk])))


def _get_form_class_or_404(kind: str) -> Any:
    if kind not in _FORM_CLASSES:
        raise Http404
    return _FORM_CLASSES[kind]
