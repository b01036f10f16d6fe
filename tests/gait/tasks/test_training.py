"""Fine-tuning and comparison, from the admin's request to the model's deletion."""

import pytest

from accounts.models import AuditEvent
from gait.models import TrainedModel
from gait.services.corrections import reanalyze_recording
from gait.services.registry import delete_withdrawn_models, get_active_model
from gait.services.training_data import get_training_recordings
from gait.tasks.training_jobs import process_pending_models
from ml.pose.track import dump_tracks
from ml.training import fine_tuning
from tests.factories import ConsentFactory
from tests.support.auth import create_signed_in_client
from tests.support.queue import run_queued_tasks
from tests.support.recordings import LEANING_BACK, create_gait_for_label, create_reviewed_recording
from tests.support.registry import create_custom_gait_type
from tests.support.tracks import create_exact_track


@pytest.mark.slow
def test_model_with_custom_gait_type_is_trained_activated_and_rolled_back(
    clinic, clinician_client, assessed_recording, monkeypatch
):
    monkeypatch.setattr(fine_tuning, "STEP_COUNT_RANGE", (40, 40))
    monkeypatch.setattr(fine_tuning, "HALF_BATCH_SIZE", 4)
    admin_client = create_signed_in_client(clinic.admin)
    create_custom_gait_type(admin_client)
    for label in ["normal"] * 3 + [LEANING_BACK] * 6:
        create_reviewed_recording(clinic.clinician, label)
    model_url = admin_client.post("/models/train/").url

    def post_model_action(step):
        return admin_client.post(f"{model_url}act/", {"step": step}, follow=True).text

    assert "already being trained" in admin_client.post("/models/train/", follow=True).text
    assert "not ready" in post_model_action("activate")
    process_pending_models()
    model = TrainedModel.objects.get()
    baseline_scores = model.comparison["active"]["types"]
    candidate_scores = model.comparison["candidate"]["types"]
    assert baseline_scores[LEANING_BACK]["count"] == 0
    assert candidate_scores[LEANING_BACK]["count"] == 2
    assert candidate_scores["normal"]["count"] == 1
    assert set(model.training_recordings.all()) == set(get_training_recordings())
    assert len(AuditEvent.objects.get(what="model training").patients) == 6

    post_model_action("activate")
    assert clinician_client.get("/api/model/").json()["version"] == model.version
    first_assessment = assessed_recording.assessment
    with first_assessment.pose_track.open("wb") as file:
        file.write(dump_tracks([create_exact_track(create_gait_for_label(LEANING_BACK))]))
    reanalyze_recording(recording=assessed_recording, corrections={}, user=clinic.clinician)
    run_queued_tasks()
    post_model_action("roll back")
    assert get_active_model() is None
    text = clinician_client.get(assessed_recording.get_absolute_url()).text
    for expected_text in ("Leaning back pattern", "unproven", f'href="{model_url}"'):
        assert expected_text in text
    assert "/models/starter/" in clinician_client.get(first_assessment.get_absolute_url()).text

    training_patient = model.training_recordings.first().patient
    ConsentFactory(patient=training_patient, purpose="training", is_given=False)
    assert "no longer be used" in post_model_action("activate")
    assert get_active_model() is None
    delete_withdrawn_models()
    assert "only this card is kept" in clinician_client.get(model_url).text


def test_process_pending_models_fails_model_after_max_attempts(db):
    TrainedModel.objects.create(name="Crashing model", state="working", attempts=3)
    process_pending_models()
    assert "cut short" in TrainedModel.objects.get(state="failed").problem
