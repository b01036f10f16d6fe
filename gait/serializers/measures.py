"""Serializers for measures and their reference values."""

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from gait.serializers.base import BaseSerializer


class MeasureSerializer(BaseSerializer):
    value = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()


@extend_schema_serializer(component_name="Range")
class ReferenceRangeSerializer(BaseSerializer):
    low = serializers.FloatField()
    high = serializers.FloatField()


@extend_schema_serializer(component_name="Band")
class ReferenceBandSerializer(BaseSerializer):
    low = serializers.ListField(child=serializers.FloatField())
    high = serializers.ListField(child=serializers.FloatField())
