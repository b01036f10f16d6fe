"""Endpoints for resumable uploads, which continue after a dropped connection."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.models import User
from accounts.permissions import require_user
from gait.api.lookups import get_patient_for_upload
from gait.models import Upload, UploadMetadata
from gait.serializers.base import ErrorSerializer
from gait.serializers.uploads import NewUploadSerializer, UploadSerializer
from gait.services.uploads import append_upload_part, start_upload

MAX_PART_BYTES = 2 * 2**20
_MAX_OFFSET_DIGITS = 10


class UploadsView(APIView):
    @extend_schema(request=NewUploadSerializer, responses={201: UploadSerializer})
    def post(self, request: Request, patient_id: UUID) -> Response:
        """Start a resumable upload, or return the unfinished upload of the same file."""
        user = require_user(request)
        patient = get_patient_for_upload(user, patient_id)
        serializer = NewUploadSerializer(
            data=request.data, context={"patient": patient, "user": user}
        )
        serializer.is_valid(raise_exception=True)
        data = serializer.validated_data
        upload = start_upload(
            patient=patient,
            user=user,
            key=data["key"],
            name=data["name"],
            size=data["size"],
            metadata=UploadMetadata.from_dict(data),
            replaces=data.get("replaces"),
        )
        return _build_upload_response(request, upload, status.HTTP_201_CREATED)


class UploadPartsView(APIView):
    @extend_schema(responses=UploadSerializer)
    def get(self, request: Request, upload_id: UUID) -> Response:
        """Return the number of bytes received. `recording` is set once the upload is complete."""
        upload = _get_upload_or_404(require_user(request), upload_id)
        return _build_upload_response(request, upload)

    @extend_schema(
        parameters=[OpenApiParameter("Upload-Offset", int, OpenApiParameter.HEADER, required=True)],
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses={200: UploadSerializer, 409: ErrorSerializer},
    )
    def patch(self, request: Request, upload_id: UUID) -> Response:
        """Append a part of up to 2 MiB. `Upload-Offset` must equal `received`."""
        upload = _get_upload_or_404(require_user(request), upload_id)
        offset = request.headers.get("Upload-Offset", "")
        data = request.stream.read(MAX_PART_BYTES + 1) if request.stream else b""
        if not offset.isdecimal() or len(offset) > _MAX_OFFSET_DIGITS or len(data) > MAX_PART_BYTES:
            raise exceptions.ParseError("Give an Upload-Offset header, and at most 2 MiB.")
        upload = append_upload_part(upload=upload, offset=int(offset), data=data)
        return _build_upload_response(request, upload)


def _get_upload_or_404(user: User, upload_id: UUID) -> Upload:
    """Return an upload that `user` started, if they may still upload for its patient."""
    upload = get_object_or_404(Upload, pk=upload_id, user=user)
    get_patient_for_upload(user, upload.patient_id)
    return upload


def _build_upload_response(
    request: Request, upload: Upload, status_code: int = status.HTTP_200_OK
) -> Response:
    return Response(UploadSerializer(upload, context={"request": request}).data, status_code)
