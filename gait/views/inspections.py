"""Advanced mode: inspect any model's prediction and activations for one energy image."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRefresh

from accounts.http import get_post_data
from accounts.permissions import require_clinician
from gait.forms.inspections import InspectionOptionsForm, InspectionUploadForm
from gait.permissions import get_visible_assessments
from gait.presenters.inspection import build_inspection_context, get_class_names
from gait.services.inspection_requests import (
    get_visible_inspections,
    select_inspection_options,
    start_assessment_inspection,
)
from gait.services.inspections import start_inspection
from gait.services.registry import get_active_model
from gait.views.rendering import HtmxHttpRequest


@require_http_methods(["GET", "HEAD", "POST"])
def create_inspection(request: HttpRequest) -> HttpResponse:
    user = require_clinician(request)
    form = InspectionUploadForm(
        get_post_data(request), request.FILES or None, initial={"model": get_active_model()}
    )
    if not form.is_valid():
        return render(request, "gait/inspection_form.html", {"form": form})
    inspection = start_inspection(
        user=user, picture=form.cleaned_data["picture"], model=form.cleaned_data["model"]
    )
    return redirect(inspection)


@require_POST
def inspect_assessment(request: HttpRequest, assessment_id: UUID) -> HttpResponse:
    user = require_clinician(request)
    assessment = get_object_or_404(get_visible_assessments(user), pk=assessment_id)
    inspection = start_assessment_inspection(
        assessment=assessment, use_gei=request.POST.get("image") == "gei", user=user
    )
    if inspection is None:
        raise Http404
    return redirect(inspection)


@require_http_methods(["GET", "HEAD", "POST"])
def show_inspection(request: HtmxHttpRequest, inspection_id: UUID) -> HttpResponse:
    """Render the result, or apply new options. An htmx poll reloads the page once it is ready."""
    inspections = get_visible_inspections(require_clinician(request))
    inspection = get_object_or_404(inspections.defer("picture", "feature_maps"), pk=inspection_id)
    if request.htmx:
        return HttpResponse(status=204) if inspection.is_waiting else HttpResponseClientRefresh()
    form = InspectionOptionsForm(get_post_data(request), inspection, get_class_names(inspection))
    if form.is_valid():
        select_inspection_options(
            inspection=inspection,
            model=form.cleaned_data["model"],
            label=form.cleaned_data["label"],
            layer=form.cleaned_data["layer"],
        )
        return redirect(inspection)
    context = build_inspection_context(inspection, request.GET.get("channel", ""))
    return render(request, "gait/inspection_detail.html", context | {"form": form})
