"""Endpoints with which a clinician excludes, retracts or re-analyzes a recording."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from gait.api.recordings import BaseRecordingView
from gait.models import Recording
from gait.permissions import get_editable_recordings
from gait.serializers.base import ErrorSerializer
from gait.serializers.corrections import CorrectionSerializer, ReasonSerializer
from gait.serializers.recordings import RecordingSerializer
from gait.services.corrections import reanalyze_recording
from gait.services.exclusions import exclude_recording, include_recording
from gait.services.retractions import restore_recording, retract_recording


class _EditableRecordingView(BaseRecordingView):
    def get_queryset(self) -> QuerySet[Recording]:
        return get_editable_recordings(self.user)


def _parse_reason(request: Request) -> str:
    serializer = ReasonSerializer(data=request.data)
    serializer.is_valid(raise_exception=True)
    return str(serializer.validated_data["reason"])


class ExclusionView(_EditableRecordingView):
    @extend_schema(request=ReasonSerializer, responses=RecordingSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Exclude a recording from the trends."""
        recording = self.get_object()
        exclude_recording(recording=recording, reason=_parse_reason(request), user=self.user)
        return self.build_recording_response(recording)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, **_: Any) -> Response:
        """Include an excluded recording in the trends again."""
        include_recording(recording=self.get_object(), user=self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class RetractionView(_EditableRecordingView):
    @extend_schema(request=ReasonSerializer, responses=RecordingSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Retract a recording that was filed under the wrong patient."""
        recording = self.get_object()
        retract_recording(recording=recording, reason=_parse_reason(request), user=self.user)
        return self.build_recording_response(recording)

    @extend_schema(responses={204: None, 409: ErrorSerializer})
    def delete(self, request: Request, **_: Any) -> Response:
        """Undo the retraction, and retract any copy that was refiled under another patient."""
        restore_recording(recording=self.get_object(), user=self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class ReanalysisView(_EditableRecordingView):
    @extend_schema(
        request=CorrectionSerializer, responses={202: RecordingSerializer, 409: ErrorSerializer}
    )
    def post(self, request: Request, **_: Any) -> Response:
        """Queue a re-analysis as a new version. Any corrections take effect if it succeeds."""
        recording = self.get_object()
        serializer = CorrectionSerializer(data=request.data, context={"patient": recording.patient})
        serializer.is_valid(raise_exception=True)
        reanalyze_recording(
            recording=recording, corrections=serializer.validated_data, user=self.user
        )
        return self.build_recording_response(recording, status.HTTP_202_ACCEPTED)
