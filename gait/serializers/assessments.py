"""The serializer of an assessment, which omits what the requesting user may not see."""

from typing import Any

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from gait.models import Assessment
from gait.permissions import can_view_interpretation, get_visible_condition, get_visible_review
from gait.serializers.base import (
    BaseSerializer,
    MessageSerializer,
    PassthroughDictField,
    PassthroughListField,
)
from gait.serializers.gait_types import ExplanationSerializer, GaitTypeSerializer
from gait.serializers.measures import (
    MeasureSerializer,
    ReferenceBandSerializer,
    ReferenceRangeSerializer,
)
from gait.serializers.reviews import ReviewSerializer
from ml.pose.skeleton import Side

_INTERPRETATION_FIELDS = ("findings", "gait_type", "explanation", "condition", "review")
_RELEASED_ONLY_HELP_TEXT = "Omitted for patients and carers until the review is released."


@extend_schema_serializer(component_name="Finding")
class FindingSerializer(MessageSerializer):
    measure = serializers.CharField(required=False, help_text="The key of the underlying measure.")


class EpisodeSerializer(BaseSerializer):
    kind = serializers.CharField(help_text="pause or turn")
    start_s = serializers.FloatField()
    end_s = serializers.FloatField()


class EventSerializer(BaseSerializer):
    kind = serializers.ChoiceField(["heel_strike", "toe_off"])
    side = serializers.ChoiceField([side.value for side in Side])
    time_s = serializers.FloatField()


class AssessmentSerializer(serializers.ModelSerializer[Assessment]):
    url = serializers.HyperlinkedIdentityField(
        "api:assessment_detail", lookup_url_kwarg="assessment_id"
    )
    patient = serializers.UUIDField(source="recording.patient_id")
    conditions = serializers.DictField(child=serializers.CharField(allow_blank=True))
    events = PassthroughListField(child=EventSerializer())
    episodes = EpisodeSerializer(many=True)
    measures = PassthroughDictField(child=MeasureSerializer())
    usual_ranges = PassthroughDictField(child=ReferenceRangeSerializer())
    curve_bands = PassthroughDictField(child=ReferenceBandSerializer())
    curves = PassthroughDictField(child=serializers.ListField(child=serializers.FloatField()))
    remarks = MessageSerializer(many=True)
    findings = FindingSerializer(many=True, required=False, help_text=_RELEASED_ONLY_HELP_TEXT)
    gait_type = GaitTypeSerializer(
        required=False,
        help_text="The model's prediction. Patients get only the released label and side.",
    )
    explanation = ExplanationSerializer(required=False, help_text="For clinicians only.")
    condition = serializers.CharField(
        required=False, allow_null=True, help_text=_RELEASED_ONLY_HELP_TEXT
    )
    review = ReviewSerializer(
        source="signed_review", required=False, allow_null=True, help_text=_RELEASED_ONLY_HELP_TEXT
    )
    versions = serializers.DictField(child=serializers.CharField())

    class Meta:
        model = Assessment
        fields = (
            "id",
            "url",
            "patient",
            "conditions",
            "events",
            "episodes",
            "measures",
            "usual_ranges",
            "curve_bands",
            "curves",
            "remarks",
            "findings",
            "gait_type",
            "explanation",
            "condition",
            "review",
            "versions",
            "version",
            "is_amendment",
            "created_at",
            "walked_at",
            "is_undated",
            "subject",
            "recording",
        )

    def to_representation(self, instance: Assessment) -> dict[str, Any]:
        data = super().to_representation(instance)
        user = self.context["request"].user
        if can_view_interpretation(user):
            return data
        visible_data = {key: data[key] for key in data if key not in _INTERPRETATION_FIELDS}
        if review := get_visible_review(user, instance):
            visible_data |= {
                "findings": data["findings"],
                "review": data["review"],
                "gait_type": {"label": review.gait_type, "side": review.side or None},
                "condition": get_visible_condition(user, instance),
            }
        return visible_data
