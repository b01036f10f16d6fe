"""A patient's overview, trends and recording list, and the actions on the overview."""

from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.http import get_referring_page, paginate
from accounts.models import Consent, Patient
from accounts.permissions import require_user
from accounts.services.heights import HeightHistory
from gait.models import Recording
from gait.models.follow_up import DECISION_REASONS
from gait.permissions import get_visible_recordings
from gait.presenters.changes import PATIENT_MEASURE_TEXTS
from gait.presenters.progress import HEADLINE_MEASURE_KEYS, Progress
from gait.presenters.recording_summary import build_recording_row
from gait.services.corrections import reanalyze_outdated_recordings
from gait.services.patient_record import resolve_alert
from gait.services.subjects import find_outdated_recordings
from gait.trends.change import ALERT_MEASURE_KEYS
from gait.views.lookups import (
    get_editable_patient_or_404,
    get_treated_patient_or_404,
    get_visible_patient_or_404,
    get_visible_recording_or_404,
)
from gait.views.rendering import ALERTS_PER_PAGE
from ml.measures.labels import METRIC_QUANTITIES

_RECENT_RECORDING_COUNT = 3
# Columns that the rows of the recording list do not read.
_DEFERRED_FIELDS = [
    f"assessment__{name}" for name in ("events", "curves", "curve_bands", "explanation")
]
_MEASURE_GROUPS = list(dict.fromkeys(quantity.group for quantity in METRIC_QUANTITIES))


@require_safe
def show_patient(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    """Render the clinician's overview, or the home page of the patient and their carers."""
    user = require_user(request)
    patient = get_visible_patient_or_404(request, patient_id)
    recordings = get_visible_recordings(user).filter(patient=patient, retracted_at=None)
    context: dict[str, object] = {
        "patient": patient,
        "recording_rows": [
            build_recording_row(recording, user)
            for recording in recordings[:_RECENT_RECORDING_COUNT]
        ],
    }
    if not user.is_clinician:
        context["progress"] = Progress(patient, user, PATIENT_MEASURE_TEXTS)
        return render(request, "gait/patient_detail_household.html", context)
    context |= _build_overview_context(request, patient, recordings)
    return render(request, "gait/patient_detail.html", context)


def _build_overview_context(
    request: HttpRequest, patient: Patient, recordings: QuerySet[Recording]
) -> dict[str, object]:
    goal_measure_keys = patient.goals.exclude_deleted().values_list("measure", flat=True)
    measure_keys = {*HEADLINE_MEASURE_KEYS, *ALERT_MEASURE_KEYS, *goal_measure_keys}
    progress = Progress(patient, require_user(request), measure_keys, request.GET.get("like"))
    open_alerts = patient.alerts.filter_open().select_related("recording")
    undated_recordings = recordings.filter(
        dated_by=Recording.DateSource.UNKNOWN, duplicate_of=None
    ).exclude(assessment=None)
    return {
        "progress": progress,
        "cards": [card for card in progress.cards if card.is_headline or card.is_notable],
        "alerts": paginate(request, open_alerts, "alerts", ALERTS_PER_PAGE),
        "has_consent": patient.get_consent(Consent.Purpose.CARE),
        "has_height": HeightHistory(patient).get_height_cm(timezone.localdate()) is not None,
        "outdated_count": len(find_outdated_recordings(patient)),
        "undated_recordings": paginate(request, undated_recordings, "undated", ALERTS_PER_PAGE),
    }


@require_safe
def show_trends(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    """Render the trends of the measure group with the index `group`, by default the first."""
    patient = get_treated_patient_or_404(request, patient_id)
    groups = dict(enumerate(_MEASURE_GROUPS))
    selected_index = next((index for index in groups if str(index) == request.GET.get("group")), 0)
    measure_keys = [
        quantity.key for quantity in METRIC_QUANTITIES if quantity.group == groups[selected_index]
    ]
    context = {
        "patient": patient,
        "progress": Progress(patient, require_user(request), measure_keys, request.GET.get("like")),
        "groups": groups,
        "selected_index": selected_index,
    }
    return render(request, "gait/patient_trends.html", context)


@require_safe
def list_recordings(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    user = require_user(request)
    patient = get_visible_patient_or_404(request, patient_id)
    recordings = get_visible_recordings(user).filter(patient=patient).defer(*_DEFERRED_FIELDS)
    page = paginate(request, recordings)
    context = {
        "patient": patient,
        "page": page,
        "recording_rows": [build_recording_row(recording, user) for recording in page],
    }
    return render(request, "gait/recording_list.html", context)


@require_safe
def poll_recording_row(request: HttpRequest, recording_id: UUID) -> HttpResponse:
    """Render one row of the recording list, or return 204 if its status still equals `shown`.

    A row that is not replaced keeps its focus, and screen readers do not announce it again.
    """
    recording = get_visible_recording_or_404(request, recording_id)
    if request.GET.get("shown") == recording.status:
        return HttpResponse(status=204)
    context = {"row": build_recording_row(recording, require_user(request))}
    return render(request, "gait/partials/recording_row.html", context)


@require_POST
def close_alert(request: HttpRequest, patient_id: UUID, entry_id: UUID) -> HttpResponse:
    """Resolve the alert `entry_id`, unless it awaits a decision."""
    patient = get_editable_patient_or_404(request, patient_id)
    alert = get_object_or_404(patient.alerts.exclude(reason__in=DECISION_REASONS), pk=entry_id)
    resolve_alert(patient=patient, alert_id=alert.pk, user=require_user(request))
    return redirect(get_referring_page(request, patient.get_absolute_url()))


@require_POST
def reanalyze_recordings(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    """Queue the recordings that were analyzed with another height, age or sex than the record's."""
    patient = get_editable_patient_or_404(request, patient_id)
    if reanalyze_outdated_recordings(patient=patient, user=require_user(request)):
        messages.success(request, _("They are being analysed again, as new versions."))
    else:
        messages.info(request, _("No walk is left to analyse again."))
    return redirect(patient)
