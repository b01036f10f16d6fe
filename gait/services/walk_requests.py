"""Create, cancel, fulfill and reopen the requests for a patient's next recording."""

from collections.abc import Mapping
from datetime import date, datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from accounts.models import Patient, User
from accounts.services.patient_locks import lock_editable_patient
from accounts.services.snapshots import Snapshot, check_snapshot, get_changes
from gait.models import Recording, WalkRequest
from gait.trends.history import get_trend_recordings

WALK_REQUEST_FIELDS = ("due_on", "every_days", "message")


def get_walk_request_values(patient: Patient) -> dict[str, Any]:
    """Return the stored `WALK_REQUEST_FIELDS`, all None if nothing is requested."""
    stored = WalkRequest.objects.filter(patient=patient).values(*WALK_REQUEST_FIELDS).first()
    return dict(stored or dict.fromkeys(WALK_REQUEST_FIELDS))


@transaction.atomic
def save_walk_request(
    *, patient: Patient, values: Mapping[str, Any], user: User, expected: Snapshot | None = None
) -> None:
    """Create or replace `patient`'s request with `values`, unless they are unchanged."""
    patient = lock_editable_patient(patient.pk, user)
    current = get_walk_request_values(patient)
    if get_changes(values, current):
        check_snapshot(expected, current)
        defaults = {**values, "asked_at": timezone.now()}
        WalkRequest.objects.update_or_create(patient=patient, defaults=defaults)


@transaction.atomic
def cancel_walk_request(*, patient: Patient, user: User) -> None:
    WalkRequest.objects.filter(patient=lock_editable_patient(patient.pk, user)).delete()


def reconcile_walk_request(recording: Recording) -> None:
    """Fulfill or reopen the request to match the locked `recording`'s state. Idempotent."""
    is_in_trends = get_trend_recordings(recording.patient).filter(pk=recording.pk).exists()
    if stored := recording.fulfilled_request:
        fulfilled = _deserialize_request(stored)
        if not (is_in_trends and _can_fulfill(recording, fulfilled)):
            _reopen_walk_request(recording, fulfilled)
    elif is_in_trends:
        _fulfill_walk_request(recording)


def _can_fulfill(recording: Recording, request: WalkRequest) -> bool:
    walked_on = recording.walked_on
    is_new = not recording.is_import and recording.uploaded_at >= request.asked_at
    return is_new and walked_on is not None and walked_on >= request.opens_on


def _fulfill_walk_request(recording: Recording) -> None:
    """Delete a one-off request, or advance a recurring one past the recording's date."""
    request = WalkRequest.objects.filter(patient=recording.patient).first()
    if request is None or not _can_fulfill(recording, request):
        return
    recording.fulfilled_request = _serialize_request(request)
    recording.save(update_fields=["fulfilled_request"])
    if not request.every_days:
        request.delete()
        return
    while _can_fulfill(recording, request):
        request.due_on += timedelta(days=request.every_days)
    request.save(update_fields=["due_on"])


def _reopen_walk_request(recording: Recording, fulfilled: WalkRequest) -> None:
    """Restore the request that `recording` had fulfilled, unless another recording fulfills it."""
    patient = recording.patient
    stored = recording.fulfilled_request
    recording.fulfilled_request = {}
    recording.save(update_fields=["fulfilled_request"])
    candidates = get_trend_recordings(patient).filter(uploaded_at__gte=fulfilled.asked_at).reverse()
    if retake := next((other for other in candidates if _can_fulfill(other, fulfilled)), None):
        Recording.objects.filter(pk=retake.pk, fulfilled_request={}).update(
            fulfilled_request=stored
        )
    elif not fulfilled.every_days:
        WalkRequest.objects.get_or_create(patient=patient, defaults=stored)
    else:
        # A different `asked_at` means that a clinician has replaced the schedule.
        WalkRequest.objects.filter(patient=patient, asked_at=fulfilled.asked_at).update(**stored)


def _serialize_request(request: WalkRequest) -> dict[str, str]:
    return {name: str(getattr(request, name)) for name in (*WALK_REQUEST_FIELDS, "asked_at")}


def _deserialize_request(stored: Mapping[str, str]) -> WalkRequest:
    return WalkRequest(
        due_on=date.fromisoformat(stored["due_on"]),
        every_days=int(stored["every_days"]),
        asked_at=datetime.fromisoformat(stored["asked_at"]),
    )
