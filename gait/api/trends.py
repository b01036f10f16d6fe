"""The endpoint that returns a patient's trends."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.permissions import require_user
from gait.api.lookups import get_patient_or_404
from gait.presenters.progress import HEADLINE_MEASURE_KEYS, Progress
from gait.serializers.trends import ProgressSerializer, TrendQuerySerializer


class TrendsView(APIView):
    @extend_schema(parameters=[TrendQuerySerializer], responses=ProgressSerializer)
    def get(self, request: Request, patient_id: UUID) -> Response:
        """Return each measure over one series of comparable recordings, and its change."""
        user = require_user(request)
        patient = get_patient_or_404(user, patient_id)
        query = TrendQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        measure_keys = set(query.validated_data.get("measure") or HEADLINE_MEASURE_KEYS)
        progress = Progress(patient, user, measure_keys, query.validated_data.get("like"))
        return Response(ProgressSerializer(progress).data)
