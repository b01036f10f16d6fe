"""Serializers for single-request and resumable uploads."""

from datetime import date

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from gait.models import Recording, Upload
from gait.models.conditions import CONDITION_CHOICES
from gait.models.validators import TOO_LARGE_MESSAGE, validate_recording_date, validate_upload_size
from ml.core.limits import MAX_VIDEO_BYTES


# Needs `patient` and `user` in its context.
class _UploadMetadataSerializer(serializers.ModelSerializer[Recording]):
    walked_on = serializers.DateField(
        required=False, allow_null=True, help_text="The recording date of an older video."
    )
    fell = serializers.BooleanField(required=False, allow_null=True)
    suddenly_worse = serializers.BooleanField(required=False, allow_null=True)

    class Meta:
        model = Recording
        fields: tuple[str, ...] = (
            *CONDITION_CHOICES,
            "fell",
            "suddenly_worse",
            "walked_on",
            "is_import",
        )

    def validate_walked_on(self, walked_on: date | None) -> date | None:
        if walked_on:
            validate_recording_date(self.context["patient"], walked_on)
        return walked_on

    def validate_is_import(self, is_import: bool) -> bool:
        if is_import and not self.context["user"].is_clinician:
            raise serializers.ValidationError("Only a clinician can import.")
        return is_import


@extend_schema_serializer(component_name="WholeUpload")
class SingleRequestUploadSerializer(_UploadMetadataSerializer):
    video = serializers.FileField(allow_empty_file=True, validators=[validate_upload_size])

    class Meta(_UploadMetadataSerializer.Meta):
        fields = ("video", *_UploadMetadataSerializer.Meta.fields)


class NewUploadSerializer(_UploadMetadataSerializer):
    key = serializers.CharField(
        max_length=128, help_text="A stable identifier of the file, such as its hash."
    )
    name = serializers.CharField(max_length=255)
    size = serializers.IntegerField(
        min_value=1, max_value=MAX_VIDEO_BYTES, error_messages={"max_value": TOO_LARGE_MESSAGE}
    )
    replaces = serializers.UUIDField(
        required=False,
        help_text="The ID of an upload abandoned for this one, so that a fall alerts only once.",
    )

    class Meta(_UploadMetadataSerializer.Meta):
        fields = ("key", "name", "size", "replaces", *_UploadMetadataSerializer.Meta.fields)


class UploadSerializer(serializers.ModelSerializer[Upload]):
    url = serializers.HyperlinkedIdentityField("api:upload_detail", lookup_url_kwarg="upload_id")

    class Meta:
        model = Upload
        fields = ("id", "url", "size", "received", "recording", "was_duplicate")
