"""Serializers for a stored gait type and its explanation.

Fields with `required=False` are absent from the assessments of older classifiers.
"""

from rest_framework import serializers

from gait.serializers.base import BaseSerializer
from ml.core.gait_type import BOTH_SIDES, CLASSES, UNCERTAIN, AbstentionReason, EvidenceLevel
from ml.pose.skeleton import Side

GAIT_TYPE_HELP_TEXT = (
    f"{', '.join((*CLASSES, UNCERTAIN))}, or the code of a clinic-defined gait type."
)
# Where a measure lies relative to its reference range.
RANGE_POSITIONS = ["low", "usual", "high"]
SIDES = [*map(str, Side), BOTH_SIDES]


class ContributionSerializer(BaseSerializer):
    weight = serializers.FloatField()
    probabilities = serializers.DictField(child=serializers.FloatField())


class GaitTypeSerializer(BaseSerializer):
    label = serializers.CharField(help_text=GAIT_TYPE_HELP_TEXT)  # type: ignore[assignment]
    probabilities = serializers.DictField(child=serializers.FloatField(), required=False)
    side = serializers.ChoiceField(SIDES, allow_null=True)
    doubt = serializers.ChoiceField(
        list(map(str, AbstentionReason)), allow_null=True, required=False
    )
    evidence = serializers.ChoiceField(
        list(map(str, EvidenceLevel)), allow_null=True, required=False
    )
    cycles = serializers.DictField(child=serializers.IntegerField(), required=False)
    contributions = serializers.DictField(child=ContributionSerializer(), required=False)


class SignSerializer(BaseSerializer):
    measure = serializers.CharField()
    expected = serializers.ChoiceField(RANGE_POSITIONS)
    found = serializers.ChoiceField(RANGE_POSITIONS)
    agrees = serializers.BooleanField()


class ExplanationSerializer(BaseSerializer):
    signs = SignSerializer(many=True, required=False)
    attention = serializers.DictField(child=serializers.FloatField(), required=False)
