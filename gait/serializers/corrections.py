"""Request bodies that exclude, retract or correct a recording."""

from datetime import date

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from gait.models import Recording
from gait.models.conditions import CONDITION_CHOICES
from gait.models.validators import validate_recording_date
from gait.serializers.base import BaseSerializer
from ml.core.limits import HEIGHT_RANGE_CM


@extend_schema_serializer(component_name="Why")
class ReasonSerializer(BaseSerializer):
    reason = serializers.CharField(max_length=255)


class CorrectionSerializer(serializers.ModelSerializer[Recording]):
    walked_on = serializers.DateField(required=False)
    height_cm = serializers.FloatField(required=False)

    class Meta:
        model = Recording
        fields = ("walked_on", "height_cm", *CONDITION_CHOICES)

    def validate_height_cm(self, height_cm: float) -> float:
        min_cm, max_cm = HEIGHT_RANGE_CM
        if not min_cm <= height_cm <= max_cm:
            raise serializers.ValidationError(f"Give a height from {min_cm} to {max_cm}.")
        return height_cm

    def validate_walked_on(self, walked_on: date) -> date:
        validate_recording_date(self.context["patient"], walked_on)
        return walked_on
