"""The serializer that reads and signs a review."""

from typing import Any, ClassVar

from rest_framework import serializers

from gait.models import Review
from gait.presenters.gait_types import get_selectable_gait_types
from gait.serializers.gait_types import GAIT_TYPE_HELP_TEXT


class ReviewSerializer(serializers.ModelSerializer[Review]):
    is_released = serializers.BooleanField(read_only=True)
    release = serializers.BooleanField(write_only=True, default=False)
    amends = serializers.BooleanField(
        write_only=True,
        default=False,
        help_text="Required if the assessment is already signed. Creates a new version.",
    )

    class Meta:
        model = Review
        fields = (
            "id",
            "is_released",
            "release",
            "amends",
            "gait_type",
            "side",
            "comment",
            "names_condition",
            "signed_name",
            "signed_at",
            "assessment",
        )
        read_only_fields = ("assessment", "signed_name", "signed_at")
        extra_kwargs: ClassVar = {"gait_type": {"help_text": GAIT_TYPE_HELP_TEXT}}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        Review(gait_type=attrs["gait_type"], side=attrs.get("side", "")).clean()
        return attrs

    def validate_gait_type(self, label: str) -> str:
        selectable_types = get_selectable_gait_types()
        if label not in selectable_types:
            raise serializers.ValidationError(f"Choose one of: {', '.join(selectable_types)}.")
        return label
