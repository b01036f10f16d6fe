"""Write an audit event for each request that concerns a patient, before its response is sent."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.urls import reverse

from accounts.http import RequestHandler
from accounts.models import AuditAction, ErasureRequest, Patient
from accounts.services import audit
from gait.models import Assessment, Inspection, Recording, Upload

# These views show patients' identities but no results.
LIST_VIEW_NAMES = ("gait:home", "gait:patient_list", "api:patient_list", "api:patient_search")
# These views write rows, but none that belongs to a patient's record.
READ_ONLY_VIEW_NAMES = ("gait:assessment_inspect", "gait:inspection_detail")
# Sign-in rate limits must be visible to concurrent requests at once, and survive a failed request.
NON_ATOMIC_PATH_PREFIXES = ("/accounts/", "/api/token/")
# For each URL keyword argument, a query for the patient ID of the object that it identifies.
PATIENT_ID_QUERIES: dict[str, Callable[[], QuerySet[Any, Any]]] = {
    "patient_id": lambda: Patient.objects.values_list("pk"),
    "recording_id": lambda: Recording.objects.values_list("patient"),
    "assessment_id": lambda: Assessment.objects.values_list("recording__patient"),
    "upload_id": lambda: Upload.objects.values_list("patient"),
    "inspection_id": lambda: Inspection.objects.exclude(assessment=None).values_list(
        "assessment__recording__patient"
    ),
    "erasure_id": lambda: ErasureRequest.objects.exclude(patient=None).values_list("patient"),
}
_REFUSAL_STATUS_CODES = (401, 403, 404, 410)


class _WriteDetector:
    """A database execute wrapper that detects INSERT, UPDATE and DELETE statements."""

    has_written = False

    def __call__(self, execute: Callable[..., Any], sql: str, *args: Any) -> Any:
        self.has_written |= sql.startswith(("INSERT", "UPDATE", "DELETE"))
        return execute(sql, *args)


def audit_requests(get_response: RequestHandler) -> RequestHandler:
    """Audit each request. An unsafe method's writes and its audit event share one transaction."""

    def middleware(request: HttpRequest) -> HttpResponse:
        is_unsafe_method = request.method not in ("GET", "HEAD", "OPTIONS")
        is_atomic = is_unsafe_method and not request.path.startswith(NON_ATOMIC_PATH_PREFIXES)
        write_detector = _WriteDetector()
        with transaction.atomic() if is_atomic else nullcontext():
            with (
                audit.track_accessed_patients() as patient_ids,
                connection.execute_wrapper(write_detector),
            ):
                response = get_response(request)
            if response.status_code < 500:
                has_written = is_atomic and write_detector.has_written
                _record_request(request, response, patient_ids, has_written=has_written)
            elif is_atomic:
                transaction.set_rollback(True)
        if isinstance(response, StreamingHttpResponse) and not hasattr(response, "file_to_stream"):
            response.streaming_content = _audit_stream(request, iter(response), patient_ids)
        return response

    return middleware


def _record_request(
    request: HttpRequest, response: HttpResponseBase, patient_ids: set[UUID], *, has_written: bool
) -> None:
    """Add the patients that the URL refers to into `patient_ids`, and record one event for all."""
    if response.status_code == 204 and request.method == "GET":
        # A poll whose status is unchanged discloses nothing.
        return
    patient_ids_by_object_id = _find_url_patient_ids(request)
    patient_ids.update(patient_ids_by_object_id.values())
    if patient_ids:
        action = _classify_request(request, response, has_written=has_written)
        object_id = next(iter(patient_ids_by_object_id), None)
        audit.record_event(request, action, patient_ids, object_id=object_id)


def _classify_request(
    request: HttpRequest, response: HttpResponseBase, *, has_written: bool
) -> AuditAction:
    view_name = request.resolver_match.view_name if request.resolver_match else ""
    is_login_redirect = response.get("Location", "").startswith(f"{reverse('account_login')}?")
    if response.status_code in _REFUSAL_STATUS_CODES or is_login_redirect:
        return AuditAction.REFUSAL
    if response.streaming or response.has_header("Content-Disposition"):
        return AuditAction.DOWNLOAD
    if has_written and view_name not in READ_ONLY_VIEW_NAMES:
        return AuditAction.CHANGE
    return AuditAction.LIST if view_name in LIST_VIEW_NAMES else AuditAction.READ


def _find_url_patient_ids(request: HttpRequest) -> dict[UUID, UUID]:
    """Map each object ID in the URL to its patient's ID, whether or not the user has access."""
    arguments = list(request.resolver_match.kwargs.items()) if request.resolver_match else []
    # The comparison page takes its two assessment IDs from the query string.
    for value in request.GET.getlist("walk")[:2]:
        with suppress(ValueError):
            arguments.append(("assessment_id", UUID(value)))
    return {
        object_id: patient_id
        for name, object_id in arguments
        if name in PATIENT_ID_QUERIES
        for (patient_id,) in PATIENT_ID_QUERIES[name]().filter(pk=object_id).order_by()
    }


def _audit_stream(
    request: HttpRequest, chunks: Iterable[bytes], audited_ids: set[UUID]
) -> Iterator[bytes]:
    """Yield `chunks`, first auditing any patient outside `audited_ids` that a chunk loads.

    A streamed export loads its patients lazily, after the view has returned.
    """
    chunk_iterator = iter(chunks)
    while True:
        with audit.track_accessed_patients() as patient_ids:
            chunk = next(chunk_iterator, None)
        if new_ids := patient_ids - audited_ids:
            audit.record_event(request, AuditAction.DOWNLOAD, new_ids)
            audited_ids |= new_ids
        if chunk is None:
            return
        yield chunk
