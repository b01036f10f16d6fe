"""Serializers and fields that several resources share."""

from typing import Any

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

BaseSerializer = serializers.Serializer[Any]


@extend_schema_serializer(component_name="Problem")
class ErrorSerializer(BaseSerializer):
    detail = serializers.CharField()


@extend_schema_serializer(component_name="Note")
class MessageSerializer(BaseSerializer):
    code = serializers.CharField()
    message = serializers.CharField()


class PassthroughDictField(serializers.DictField):
    """Outputs the stored dict unchanged. `child` is slow to apply, so only the schema uses it."""

    def to_representation(self, value: Any) -> Any:
        return value


class PassthroughListField(serializers.ListField):
    """Outputs the stored list unchanged. `child` is slow to apply, so only the schema uses it."""

    def to_representation(self, data: Any) -> Any:
        return data
