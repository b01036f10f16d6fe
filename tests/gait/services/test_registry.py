"""Activation, rollback and deletion of fine-tuned models."""

import pytest

from accounts.errors import ConflictError
from gait.models import Recording
from gait.services.registry import (
    activate_model,
    delete_withdrawn_models,
    get_active_model,
    roll_back_model,
)
from ml.classifier.model_card import load_model_card
from tests.factories import ConsentFactory
from tests.support.recordings import create_reviewed_recording
from tests.support.registry import create_compared_model


@pytest.fixture
def pretrained_version():
    return load_model_card()["version"]


@pytest.mark.parametrize("cause", ["withdrawn", "retracted", "erased"])
def test_model_with_withdrawn_recording_is_skipped_and_deleted(clinic, pretrained_version, cause):
    recording = create_reviewed_recording(clinic.clinician, "normal")
    first = create_compared_model("first", pretrained_version, recordings=[recording])
    activate_model(model=first, user=clinic.admin)
    if cause == "withdrawn":
        ConsentFactory(patient=recording.patient, purpose="training", is_given=False)
    elif cause == "retracted":
        Recording.objects.update(retracted_at=recording.uploaded_at)
    else:
        recording.delete()
    delete_withdrawn_models()
    assert first.weights.storage.exists(first.weights.name)

    second = create_compared_model("second", "first")
    activate_model(model=second, user=clinic.admin)
    roll_back_model(model=second)
    assert get_active_model() is None
    delete_withdrawn_models()
    assert not first.weights.storage.exists(first.weights.name)


def test_activate_model_requires_comparison_with_active_model(clinic, pretrained_version):
    activate_model(model=create_compared_model("first", pretrained_version), user=clinic.admin)
    stale = create_compared_model("stale", pretrained_version)
    with pytest.raises(ConflictError, match="not been compared"):
        activate_model(model=stale, user=clinic.admin)


def test_roll_back_model_undoes_one_activation_if_repeated(clinic, pretrained_version):
    first = create_compared_model("first", pretrained_version)
    second = create_compared_model("second", "first")
    for model in (first, second):
        activate_model(model=model, user=clinic.admin)
    roll_back_model(model=second)
    with pytest.raises(ConflictError):
        roll_back_model(model=second)
    assert get_active_model() == first


@pytest.mark.parametrize(
    "scores", [{"balanced_accuracy": 60}, {"false_positive_count": 1}, {"normal_recall": 20}]
)
def test_activate_model_rejects_regression_unless_allowed(clinic, pretrained_version, scores):
    model = create_compared_model("regressed", pretrained_version, **scores)
    with pytest.raises(ConflictError, match="did worse"):
        activate_model(model=model, user=clinic.admin)
    activate_model(model=model, user=clinic.admin, allow_regression=True)
    assert get_active_model() == model
