"""Emergency (break-glass) access to a patient outside the clinician's care teams."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.http import get_post_data
from accounts.models import AuditAction
from accounts.permissions import get_visible_patients, require_clinician
from accounts.services import audit
from gait.forms.emergency_access import EmergencyAccessForm
from gait.services.emergency_access import grant_emergency_access


def create_emergency_access(request: HttpRequest) -> HttpResponse:
    """Grant access unless the clinician already has it. Audit the grant, or a failed attempt."""
    user = require_clinician(request)
    form = EmergencyAccessForm(get_post_data(request))
    if not form.is_valid():
        if form.non_field_errors():
            audit.record_event(request, AuditAction.REFUSAL, form.attempted_patient_ids)
        context = {
            "form": form,
            "back_url": reverse("gait:patient_list"),
            "back_label": _("Patients"),
        }
        return render(request, "gait/form_page.html", context)
    patient = form.cleaned_data["patient"]
    if not get_visible_patients(user).filter(pk=patient.pk).exists():
        access = grant_emergency_access(
            patient=patient, clinician=user, reason=form.cleaned_data["reason"]
        )
        audit.record_event(request, AuditAction.EMERGENCY, [patient.pk], object_id=access.pk)
    return redirect(patient)
