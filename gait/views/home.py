"""Each role's home page, and a clinician's worklist and patient list."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.http import paginate
from accounts.permissions import get_visible_patients, require_clinician, require_user
from gait.forms.patient_filters import PatientFilterForm
from gait.services.worklist import annotate_for_worklist

_FILTER_NAMES = ("q", "reason", "team")
_MAX_FILTER_LENGTH = 200
_FILTERS_SESSION_KEY = "search"
_APPLY_FILTERS_PARAMETER = "found"


def show_home(request: HttpRequest) -> HttpResponse:
    """Route an admin to the admin site, a clinician to the worklist and others to a record."""
    user = require_user(request)
    if user.is_staff:
        return redirect("admin:index")
    if user.is_clinician:
        return _handle_patient_list(request, is_worklist=True)
    patients = get_visible_patients(user).select_related("walk_request")
    if len(patients) == 1:
        return redirect(patients[0])
    return render(request, "gait/household_patient_list.html", {"patients": patients})


def list_patients(request: HttpRequest) -> HttpResponse:
    return _handle_patient_list(request, is_worklist=False)


def _handle_patient_list(request: HttpRequest, *, is_worklist: bool) -> HttpResponse:
    user = require_clinician(request)
    if request.method == "POST":
        return _store_filters(request)
    has_filters = _APPLY_FILTERS_PARAMETER in request.GET
    filters = request.session.get(_FILTERS_SESSION_KEY, {}) if has_filters else {}
    form = PatientFilterForm(filters, user)
    patients = form.filter_patients(get_visible_patients(user), only_needing_attention=is_worklist)
    context = {
        "filter_form": form,
        "page": paginate(request, annotate_for_worklist(patients)),
        "is_worklist": is_worklist,
        "has_patients": get_visible_patients(user).exists(),
    }
    return render(request, "gait/patient_list.html", context)


def _store_filters(request: HttpRequest) -> HttpResponse:
    """Store the posted filters in the session, and redirect to the filtered list.

    A query string would put a patient's name in the URL, server logs and browser history.
    """
    filters = {name: request.POST.get(name, "")[:_MAX_FILTER_LENGTH] for name in _FILTER_NAMES}
    request.session[_FILTERS_SESSION_KEY] = filters
    path = reverse("gait:patient_list") if filters["q"] else request.path
    return redirect(f"{path}?{_APPLY_FILTERS_PARAMETER}")
