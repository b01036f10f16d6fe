"""Serializers for the trends endpoint: its query parameters and a patient's `Progress`."""

from drf_spectacular.utils import extend_schema_field, extend_schema_serializer
from rest_framework import serializers

from gait.presenters.progress import HEADLINE_MEASURE_KEYS, Progress, TrendCard
from gait.serializers.base import BaseSerializer
from gait.serializers.measures import MeasureSerializer, ReferenceRangeSerializer
from gait.trends.change import ChangeLevel
from ml.measures.labels import METRIC_QUANTITIES


class TrendQuerySerializer(BaseSerializer):
    measure = serializers.ListField(
        child=serializers.ChoiceField([quantity.key for quantity in METRIC_QUANTITIES]),
        required=False,
        help_text=f"Repeatable. Defaults to {', '.join(HEADLINE_MEASURE_KEYS)}.",
    )
    like = serializers.CharField(
        required=False, help_text="A `key` from `series`. Defaults to the latest recording's."
    )


class ChangeSerializer(BaseSerializer):
    reference = serializers.FloatField()
    difference = serializers.FloatField()
    level = serializers.ChoiceField(list(map(str, ChangeLevel)))
    way = serializers.ChoiceField(["better", "worse", "higher", "lower"], source="direction")


@extend_schema_serializer(component_name="Limit")
class MinimalDetectableChangeSerializer(BaseSerializer):
    size = serializers.FloatField()
    is_own = serializers.BooleanField(source="is_individual")


class PointSerializer(MeasureSerializer):
    recording = serializers.UUIDField()
    walked_at = serializers.DateTimeField()


class TrendSerializer(BaseSerializer):
    measure = serializers.CharField(source="trend.quantity.key")
    usual = ReferenceRangeSerializer(source="trend.reference_range", allow_null=True)
    goal = serializers.FloatField(source="goal.target", allow_null=True)
    limit = MinimalDetectableChangeSerializer(source="trend.result.mdc", allow_null=True)
    overall = ChangeSerializer(
        source="trend.result.overall", allow_null=True, help_text="Since the baseline."
    )
    lately = ChangeSerializer(source="trend.result.recent", allow_null=True)
    points = serializers.SerializerMethodField()

    @extend_schema_field(PointSerializer(many=True))
    def get_points(self, card: TrendCard) -> list[dict[str, object]]:
        return [
            {
                "recording": recording.recording_id,
                "walked_at": recording.walked_at,
                **recording.measures[card.trend.quantity.key].to_dict(),
            }
            for recording in card.trend.recordings
        ]


class SeriesSerializer(BaseSerializer):
    key = serializers.CharField(source="slug")
    description = serializers.CharField(source="*")


@extend_schema_serializer(component_name="Type")
class RecordingGaitTypeSerializer(BaseSerializer):
    recording = serializers.UUIDField()
    walked_at = serializers.DateTimeField()
    gait_type = serializers.CharField()


class ProgressSerializer(BaseSerializer):
    like = serializers.CharField(source="series_key.slug", allow_null=True)
    series = SeriesSerializer(source="history.series_keys", many=True)
    trends = TrendSerializer(source="cards", many=True)
    gait_types = serializers.SerializerMethodField()

    @extend_schema_field(RecordingGaitTypeSerializer(many=True))
    def get_gait_types(self, progress: Progress) -> list[dict[str, object]]:
        return [
            {
                "recording": recording.recording_id,
                "walked_at": recording.walked_at,
                "gait_type": label,
            }
            for recording in progress.history.recordings
            if (label := progress.get_visible_label(recording))
        ]
