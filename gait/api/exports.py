"""PDF, CSV and FHIR downloads. CSV and FHIR are streamed.

The URL sets the scope: `assessment_id` or `recording_id` selects one assessment, `patient_id` one
patient, and no ID every visible patient.
"""

from collections.abc import Iterator
from itertools import islice
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from accounts.models import Patient, User
from accounts.permissions import require_user
from gait.api.base import DownloadAPIView
from gait.api.lookups import get_patient_or_404
from gait.models import Assessment
from gait.permissions import get_current_assessments, get_visible_assessments
from gait.reports.assessment import render_assessment_pdf
from gait.reports.csv_export import stream_csv_lines
from gait.reports.fhir import stream_fhir_bundle
from gait.reports.progress import render_progress_pdf
from gait.services.exports import iterate_export_assessments

_PDF_MEDIA_TYPE = "application/pdf"
_CSV_MEDIA_TYPE = "text/csv"
_FHIR_MEDIA_TYPE = "application/fhir+json"
_PARTS_PER_CHUNK = 200


class PdfView(DownloadAPIView):
    @extend_schema(responses={(200, _PDF_MEDIA_TYPE): OpenApiTypes.BINARY})
    def get(self, request: Request, **ids: UUID) -> HttpResponseBase:
        """Download a patient's progress report, or the report of one assessment."""
        user = require_user(request)
        if patient := _get_patient(user, ids):
            pdf = render_progress_pdf(patient, user, request.query_params.get("like"))
            return _mark_as_attachment(HttpResponse(pdf, _PDF_MEDIA_TYPE), "gait-progress.pdf")
        pdf = render_assessment_pdf(_get_assessment_or_404(user, ids), user)
        return _mark_as_attachment(HttpResponse(pdf, _PDF_MEDIA_TYPE), "gait-assessment.pdf")


class CsvView(DownloadAPIView):
    @extend_schema(responses={(200, _CSV_MEDIA_TYPE): OpenApiTypes.STR})
    def get(self, request: Request, **ids: UUID) -> HttpResponseBase:
        """Download one row per recording. Text is escaped against spreadsheet formulas."""
        user = require_user(request)
        assessments = (
            [_get_assessment_or_404(user, ids)]
            if _is_single_assessment(ids)
            else iterate_export_assessments(user, _get_patient(user, ids), with_excluded=True)
        )
        chunks = _join_into_chunks(stream_csv_lines(assessments, user))
        response = StreamingHttpResponse(chunks, f"{_CSV_MEDIA_TYPE}; charset=utf-8")
        return _mark_as_attachment(response, "gait.csv")


class FhirView(DownloadAPIView):
    @extend_schema(responses={(200, _FHIR_MEDIA_TYPE): OpenApiTypes.OBJECT})
    def get(self, request: Request, **ids: UUID) -> HttpResponseBase:
        """Download a FHIR R4 bundle. An excluded recording appears only if requested by its ID."""
        user = require_user(request)
        patient = _get_patient(user, ids)
        assessments = (
            [_get_assessment_or_404(user, ids)]
            if _is_single_assessment(ids)
            else iterate_export_assessments(user, patient, with_excluded=False)
        )
        chunks = _join_into_chunks(stream_fhir_bundle(assessments, user, patient))
        response = StreamingHttpResponse(chunks, _FHIR_MEDIA_TYPE)
        return _mark_as_attachment(response, "gait.fhir.json")


def _is_single_assessment(ids: dict[str, UUID]) -> bool:
    return "recording_id" in ids or "assessment_id" in ids


def _get_patient(user: User, ids: dict[str, UUID]) -> Patient | None:
    return get_patient_or_404(user, ids["patient_id"]) if "patient_id" in ids else None


def _get_assessment_or_404(user: User, ids: dict[str, UUID]) -> Assessment:
    if "recording_id" in ids:
        return get_object_or_404(get_current_assessments(user), recording=ids["recording_id"])
    return get_object_or_404(get_visible_assessments(user), pk=ids["assessment_id"])


def _join_into_chunks(parts: Iterator[str]) -> Iterator[str]:
    """Batch `parts`, because each response chunk costs a socket write and an audit event."""
    while chunk := "".join(islice(parts, _PARTS_PER_CHUNK)):
        yield chunk


def _mark_as_attachment(response: HttpResponseBase, filename: str) -> HttpResponseBase:
    """Set Content-Disposition on `response`. `filename` must not identify the patient."""
    response["Content-Disposition"] = f'attachment; filename="{filename}"'
    return response
