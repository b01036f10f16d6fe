"""Endpoints that list and upload recordings, answer their questions and serve their files."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.permissions import require_user
from gait.api.base import DownloadAPIView, ScopedAPIView
from gait.api.filters import RecordingFilterSet
from gait.api.lookups import get_patient_for_upload, get_patient_or_404
from gait.models import Recording, UploadMetadata
from gait.permissions import (
    get_assessment_version_or_404,
    get_visible_files,
    get_visible_recordings,
)
from gait.serializers.base import ErrorSerializer
from gait.serializers.questions import AnswerSerializer
from gait.serializers.recordings import RecordingSerializer
from gait.serializers.uploads import SingleRequestUploadSerializer
from gait.services.correction_rules import require_open_question
from gait.services.corrections import answer_question
from gait.services.recordings import submit_recording
from gait.services.upload_limits import check_upload_rate
from gait.storage import get_storage

_INLINE_MEDIA_TYPES = {
    "mp4": "video/mp4",
    "png": "image/png",
    "jpg": "image/jpeg",
    "json": "application/json",
}


class BaseRecordingView(ScopedAPIView[Recording]):
    queryset = Recording.objects.none()
    serializer_class = RecordingSerializer
    lookup_url_kwarg = "recording_id"

    def get_visible_queryset(self) -> QuerySet[Recording]:
        return get_visible_recordings(self.user)

    def build_recording_response(
        self, recording: Recording, status_code: int = status.HTTP_200_OK
    ) -> Response:
        """Reload `recording` after a write, and return it with its URL in the Location header."""
        reloaded = self.get_visible_queryset().get(pk=recording.pk)
        data = RecordingSerializer(reloaded, context={"request": self.request}).data
        return Response(data, status_code, headers={"Location": data["url"]})


class RecordingListView(BaseRecordingView, generics.ListAPIView[Recording]):
    """List the recordings that you may see, newest first, without retracted ones."""

    filterset_class = RecordingFilterSet

    def get_visible_queryset(self) -> QuerySet[Recording]:
        return super().get_visible_queryset().filter(retracted_at=None)


class PatientRecordingsView(RecordingListView):
    """List a patient's recordings, newest first."""

    parser_classes = (MultiPartParser,)

    def get_visible_queryset(self) -> QuerySet[Recording]:
        patient = get_patient_or_404(self.user, self.kwargs["patient_id"])
        return super().get_visible_queryset().filter(patient=patient)

    @extend_schema(
        request=SingleRequestUploadSerializer,
        responses={200: RecordingSerializer, 201: RecordingSerializer},
    )
    def post(self, request: Request, patient_id: UUID) -> Response:
        """Upload a video in one request. A duplicate returns the existing recording with 200."""
        patient = get_patient_for_upload(self.user, patient_id)
        check_upload_rate(self.user)
        serializer = SingleRequestUploadSerializer(
            data=request.data, context={"patient": patient, "user": self.user}
        )
        serializer.is_valid(raise_exception=True)
        recording, is_new = submit_recording(
            patient=patient,
            video=serializer.validated_data["video"],
            user=self.user,
            metadata=UploadMetadata.from_dict(serializer.validated_data),
        )
        status_code = status.HTTP_201_CREATED if is_new else status.HTTP_200_OK
        return self.build_recording_response(recording, status_code)


class RecordingDetailView(BaseRecordingView, generics.RetrieveAPIView[Recording]):
    """Return a recording, with its newest assessment if it has one."""


class AnswerView(BaseRecordingView):
    @extend_schema(
        request=AnswerSerializer, responses={202: RecordingSerializer, 409: ErrorSerializer}
    )
    def post(self, request: Request, **_: Any) -> Response:
        """Answer a recording's `question` and queue a re-analysis. Poll `url` for the result."""
        recording = self.get_object()
        question = require_open_question(recording)
        serializer = AnswerSerializer(data=request.data, context={"question": question})
        serializer.is_valid(raise_exception=True)
        answer_question(recording=recording, answers=serializer.validated_data, user=self.user)
        return self.build_recording_response(recording, status.HTTP_202_ACCEPTED)


class RecordingFileView(DownloadAPIView):
    """Download one of a recording's `files`. The portal's pages use this endpoint too."""

    @extend_schema(
        parameters=[OpenApiParameter("version", int, description="Defaults to the newest.")],
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, recording_id: UUID, name: str) -> HttpResponseBase:
        user = require_user(request)
        recording = get_object_or_404(get_visible_recordings(user), pk=recording_id)
        version = request.query_params.get("version")
        assessment = get_assessment_version_or_404(user, recording, version)
        file = get_visible_files(user, recording, assessment).get(name)
        if file is None:
            raise Http404
        file_key = str(file)
        # The original's key has no extension, so a browser never executes uploaded content.
        inline_media_type = _INLINE_MEDIA_TYPES.get(file_key.rpartition(".")[2])
        filename = recording.original_name if name == "original" else file_key.rpartition("/")[2]
        disposition = content_disposition_header(
            as_attachment=not inline_media_type, filename=filename
        )
        headers = {
            "Content-Type": inline_media_type or "application/octet-stream",
            "Content-Disposition": disposition or "",
            "Accept-Ranges": "bytes",
        }
        return get_storage().build_response(file_key, request, headers)
