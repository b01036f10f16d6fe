"""The serializer of a recording, with its latest assessment and the URLs of its files."""

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.reverse import reverse

from gait.models import Recording
from gait.models.conditions import CONDITION_CHOICES
from gait.permissions import get_visible_files
from gait.serializers.assessments import AssessmentSerializer
from gait.serializers.base import MessageSerializer
from gait.serializers.questions import QuestionSerializer


class RecordingSerializer(serializers.ModelSerializer[Recording]):
    url = serializers.HyperlinkedIdentityField(
        "api:recording_detail", lookup_url_kwarg="recording_id"
    )
    reason = serializers.SerializerMethodField()
    question = QuestionSerializer(source="open_question", allow_null=True, read_only=True)
    answers = serializers.DictField(read_only=True)
    assessment = AssessmentSerializer(allow_null=True, read_only=True)
    is_excluded = serializers.BooleanField(read_only=True)
    files = serializers.SerializerMethodField()

    class Meta:
        model = Recording
        fields = (
            "id",
            "url",
            "patient",
            "uploaded_at",
            "walked_at",
            "dated_by",
            *CONDITION_CHOICES,
            "fell",
            "suddenly_worse",
            "status",
            "reason",
            "question",
            "answers",
            "assessment",
            "released",
            "is_baseline",
            "is_excluded",
            "duplicate_of",
            "retracted_at",
            "video_deleted_at",
            "files",
        )

    @extend_schema_field(MessageSerializer(allow_null=True))
    def get_reason(self, recording: Recording) -> dict[str, str] | None:
        if not recording.reason_code:
            return None
        return {"code": recording.reason_code, "message": recording.reason_message}

    def get_files(self, recording: Recording) -> dict[str, str]:
        request = self.context["request"]
        recording_url = reverse("api:recording_detail", args=[recording.pk], request=request)
        names = get_visible_files(request.user, recording, recording.assessment)
        return {name: f"{recording_url}files/{name}/" for name in names}
