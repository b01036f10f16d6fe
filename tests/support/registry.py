"""Rows of the model registry, and the admin form for a custom gait type."""

from django.core.files.base import ContentFile

from gait.models import ClinicType, TrainedModel
from tests.support.recordings import LEANING_BACK

CUSTOM_TYPE_FORM = {
    "name": "Leaning back",
    "description": "The trunk is thrown back.",
    "plain_words": "You lean back as you walk.",
    "is_offered": True,
}


def create_custom_gait_type(admin_client):
    admin_client.post("/admin/gait/clinictype/add/", CUSTOM_TYPE_FORM)
    return ClinicType.objects.get(code=LEANING_BACK)


def create_compared_model(
    version,
    baseline_version,
    *,
    balanced_accuracy=80,
    false_positive_count=0,
    normal_recall=50,
    recordings=(),
):
    """Create a ready model with a stored comparison. The default scores exceed the baseline's."""
    baseline_scores = {
        "version": baseline_version,
        "balanced": 70,
        "false_alarms": {"count": 0},
        "missed": {"count": 0},
        "classes": ["normal"],
        "types": {"normal": {"percent": 50}},
    }
    candidate_scores = baseline_scores | {
        "balanced": balanced_accuracy,
        "false_alarms": {"count": false_positive_count},
        "types": {"normal": {"percent": normal_recall}},
    }
    model = TrainedModel.objects.create(
        weights=ContentFile(b"weights", "weights.npz"),
        name=version,
        version=version,
        state="ready",
        card={"version": version, "walks_taught": len(recordings)},
        comparison={"active": baseline_scores, "candidate": candidate_scores},
    )
    model.training_recordings.set(recordings)
    return model
