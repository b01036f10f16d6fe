"""The side-by-side comparison of two assessments."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from accounts.permissions import require_clinician
from gait.permissions import get_visible_assessments
from gait.presenters.comparison import build_comparison_rows, get_incomparability_reason
from gait.presenters.gait_types import describe_gait_type
from gait.presenters.player import build_player


@require_safe
def compare_assessments(request: HttpRequest) -> HttpResponse:
    """Compare the two assessments whose IDs are the `walk` query parameters, earlier first."""
    user = require_clinician(request)
    try:
        assessment_ids = {forms.UUIDField().clean(value) for value in request.GET.getlist("walk")}
    except forms.ValidationError:
        assessment_ids = set()
    if len(assessment_ids) != 2:
        return render(request, "gait/assessment_compare.html", status=400)
    earlier, later = sorted(
        (get_object_or_404(get_visible_assessments(user), pk=pk) for pk in assessment_ids),
        key=lambda assessment: (assessment.walked_at, assessment.version),
    )
    context = {
        "patient": later.recording.patient,
        "panels": [
            (
                assessment,
                describe_gait_type(assessment.predicted_gait_type),
                build_player(user, assessment.recording, assessment),
            )
            for assessment in (earlier, later)
        ],
        "incomparability_reason": get_incomparability_reason(earlier, later),
        "comparison_rows": build_comparison_rows(earlier, later),
    }
    return render(request, "gait/assessment_compare.html", context)
