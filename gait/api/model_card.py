"""The endpoint that describes the active classifier."""

from django.http import Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.permissions import require_user
from gait.permissions import can_view_model_card
from gait.services.registry import get_active_model, get_model_card


class ModelCardView(APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """Return the active classifier's training data, calibration and test results."""
        if not can_view_model_card(require_user(request)):
            raise Http404
        return Response(get_model_card(get_active_model()))
