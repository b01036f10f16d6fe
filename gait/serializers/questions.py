"""Serializers for a recording's clarification question and for its answer."""

from rest_framework import serializers

from gait.serializers.base import BaseSerializer
from ml.core.limits import SLOWDOWN_FACTOR_RANGE


class CandidateSerializer(BaseSerializer):
    number = serializers.IntegerField()
    first_s = serializers.FloatField()
    last_s = serializers.FloatField()
    shown_s = serializers.FloatField()
    box = serializers.ListField(child=serializers.IntegerField())


class QuestionSerializer(BaseSerializer):
    asks = serializers.ChoiceField(["walker", "slowed_by"])
    choices = serializers.ListField(child=serializers.JSONField())
    candidates = CandidateSerializer(many=True)


class AnswerSerializer(BaseSerializer):
    """Must contain exactly the field that the open question's `asks` names."""

    walker = serializers.IntegerField(required=False)
    slowed_by = serializers.FloatField(required=False)

    def validate(self, attrs: dict[str, float]) -> dict[str, float]:
        field_name = self.context["question"]["asks"]
        choices = self.context["question"]["choices"]
        if attrs.keys() != {field_name}:
            raise serializers.ValidationError(f"Give {field_name}, and nothing else.")
        value = attrs[field_name]
        if field_name == "walker" and value not in choices:
            raise serializers.ValidationError({field_name: f"Choose one of {choices}."})
        min_factor, max_factor = SLOWDOWN_FACTOR_RANGE
        if field_name == "slowed_by" and not min_factor <= value <= max_factor:
            raise serializers.ValidationError(
                {field_name: f"Give a number from {min_factor} to {max_factor}."}
            )
        return attrs
