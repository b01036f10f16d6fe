"""The values that the model registry's templates render."""

import pytest

from gait.models import Activation, TrainedModel
from ml.classifier.model_card import load_model_card


def build_rate(percent):
    return {"count": percent, "walks": 100, "percent": percent, "low": 0, "high": 100}


def build_scores(version, percent):
    overall_keys = ("false_alarms", "missed", "uncertain", "right_when_named")
    return {
        "version": version,
        "classes": ["normal"],
        "types": {"normal": build_rate(percent)},
        "balanced": percent,
        **dict.fromkeys(overall_keys, build_rate(percent // 10)),
    }


def create_model(name):
    """Create a ready model that scores 61% where the pretrained model scores 87%."""
    card = {
        "classes": ["normal"],
        "taught": {"normal": {"walks": 12, "people": 4}},
        "evidence": {"normal": {"level": "real"}},
        "left_out": ["propulsive"],
        "walks_taught": 0,
    }
    comparison = {
        "at": "2026-03-04T12:00:00+00:00",
        "walks": 9,
        "people": 3,
        "active": build_scores(load_model_card()["version"], 87),
        "candidate": build_scores(name, 61),
    }
    return TrainedModel.objects.create(
        name=name,
        version=name,
        state=TrainedModel.State.READY,
        weights="weights.npz",
        card=card,
        comparison=comparison,
    )


@pytest.fixture
def staff_client(client, clinic):
    client.force_login(clinic.admin)
    return client


def test_show_model_renders_training_data_and_comparison(staff_client):
    text = staff_client.get(create_model("Candidate").get_absolute_url()).text
    for expected in (
        "9 signed walks of 3 held-out patients, on 4 March 2026.",
        "Starter model</th>",
        "<small>87 of 100</small>",
        "<small>61 of 100</small>",
        "<small>8 of 100</small>",
        "<small>6 of 100</small>",
        "Walks: 12. People: 4.",
        "not kept back: Propulsive.",
        "Activate it although it did worse",
    ):
        assert expected in text


def test_list_models_names_rollback_target(staff_client, clinic):
    for name in ("Earlier", "Later"):
        Activation.objects.create(model=create_model(name), by=clinic.admin)
    text = staff_client.get("/models/").text
    assert "Roll back to Earlier" in text
    assert text.count('<span class="tag green">Active</span>') == 1
    assert text.partition("Activations")[2].count(clinic.admin.email) == 2
