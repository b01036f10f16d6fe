"""Advanced mode: inspecting an energy image with any model."""

import json
import pickle
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.models import AuditEvent
from gait.models import Assessment, ClinicType, Inspection, Recording, TrainedModel
from gait.services.inspections import delete_expired_inspections
from ml.classifier.model_card import (
    PRETRAINED_MODEL_DIRECTORY,
    TYPICAL_SEI_FILE_NAME,
    load_model_card,
)
from ml.classifier.serialization import (
    deserialize_classifier,
    load_classifier,
    serialize_classifier,
)
from ml.experiments.architectures.builder import build_network
from ml.experiments.architectures.config import ArchitectureConfig
from ml.experiments.serialization import CARD_FILE_NAME, WEIGHTS_FILE_NAME, save_network
from ml.training.fine_tuning import LEARNING_RATES, UNTRAINED_CLASS_LOGIT, add_output_classes
from tests.support.queue import run_queued_tasks


class FileCreatingPayload:
    """Unpickling an instance creates the file `path`."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def read_typical_sei():
    return (PRETRAINED_MODEL_DIRECTORY / TYPICAL_SEI_FILE_NAME).read_bytes()


def upload_image(client, content, **fields):
    return client.post("/advanced/", {"picture": SimpleUploadedFile("sei.png", content), **fields})


def inspect_gei(client, recording):
    return client.post(f"/advanced/of/{recording.assessment_id}/", {"image": "gei"})


def get_result_page(client, url, **options):
    """Post any `options` to the inspection at `url`, run the worker, and get the page."""
    if options:
        client.post(url, options)
    run_queued_tasks()
    return client.get(url)


@pytest.fixture
def research_model_directory(tmp_path):
    config = ArchitectureConfig("cnn6", 64, class_count=2)
    metadata = {"classes": ["<b>limp", "usual"], "form": "sei", "collections": ["own"]}
    save_network(build_network(config), config, metadata, tmp_path)
    return tmp_path


@pytest.fixture
def model_with_added_type(db):
    """Store a model whose GEI network has an untrained output, as fine-tuning leaves it."""
    pretrained = load_classifier()
    networks = {
        name: add_output_classes(pretrained.get_network(name), 1, UNTRAINED_CLASS_LOGIT)
        for name in ("gei", *LEARNING_RATES)
    }
    for name in LEARNING_RATES:
        networks[name].weights[-2][:, -1] = 0.01
    classes = (*pretrained.classes, "antalgic")
    card, weights = serialize_classifier(
        replace(pretrained, get_network=networks.__getitem__, classes=classes)
    )
    ClinicType.objects.create(code="antalgic", name="Antalgic")
    return TrainedModel.objects.create(
        name="Clinic model",
        kind=TrainedModel.Kind.WALKS,
        card=load_model_card() | card,
        version=card["version"],
        weights=ContentFile(weights, "weights.npz"),
    )


@pytest.mark.slow
def test_inspection_of_upload_explains_any_class_and_layer(clinician_client):
    url = upload_image(clinician_client, read_typical_sei()).url
    assert "A worker is looking" in clinician_client.get(url).text

    default = get_result_page(clinician_client, url)
    assert default.context["probabilities"][0][0] == "Normal"
    assert "Where it looked for “Normal”" in default.text
    assert "Channel 1 of 32</b> 112 × 112 cells" in default.text  # noqa: RUF001

    selected = get_result_page(clinician_client, url, label="propulsive", layer="conv5")
    assert "Where it looked for “Propulsive”" in selected.text
    assert "Channel 1 of 64</b> 7 × 7 cells" in selected.text  # noqa: RUF001
    for name in ("saliency", "grad_cam"):
        selected_image = selected.context["result"]["pictures"][name]
        assert selected_image != default.context["result"]["pictures"][name]
        assert selected_image in selected.text
    assert "Channel 64 of 64" in clinician_client.get(f"{url}?channel=999").text
    assert not Recording.objects.exists()


@pytest.mark.slow
def test_inspection_of_assessment_leaves_record_unchanged(
    clinician_client, clinic, assessed_recording
):
    expected_rows = list(Assessment.objects.values())
    url = inspect_gei(clinician_client, assessed_recording).url
    assert get_result_page(clinician_client, url, label="other").context["result"]["form"] == "gei"
    assert list(Assessment.objects.values()) == expected_rows
    events = AuditEvent.objects.filter(what__contains="inspect")
    assert {event.action for event in events} == {"read"}
    clinic.patient.care_team.clinicians.clear()
    assert clinician_client.get(url).status_code == 404


@pytest.mark.slow
def test_inspect_assessment_of_child_returns_404(clinician_client, assessed_recording):
    url = f"/advanced/of/{assessed_recording.assessment_id}/"
    assert clinician_client.post(url).status_code == 302
    Assessment.objects.update(subject=assessed_recording.assessment.subject | {"age": 9})
    assert clinician_client.post(url).status_code == 404


@pytest.mark.slow
def test_inspection_of_non_image_reports_error(clinician_client):
    page = get_result_page(clinician_client, upload_image(clinician_client, b"%PDF").url)
    assert "does not open as a picture" in page.text
    assert "Probabilities" not in page.text


def test_create_inspection_with_oversized_file_is_rejected(clinician_client):
    assert "larger than 10 MB" in upload_image(clinician_client, bytes(10**7 + 1)).text


def test_delete_expired_inspections_keeps_last_day(clinician_client):
    upload_image(clinician_client, read_typical_sei())
    Inspection.objects.update(asked_at=timezone.now() - timedelta(hours=25))
    recent_url = upload_image(clinician_client, read_typical_sei()).url
    delete_expired_inspections()
    assert Inspection.objects.get().get_absolute_url() == recent_url


def test_inspection_poll_returns_204_until_result_is_ready(clinician_client):
    url = upload_image(clinician_client, read_typical_sei()).url
    headers = {"HX-Request": "true"}
    assert clinician_client.get(url, headers=headers).status_code == 204
    Inspection.objects.update(is_waiting=False)
    assert clinician_client.get(url, headers=headers)["HX-Refresh"] == "true"


@pytest.mark.slow
def test_research_model_is_selectable_but_cannot_be_activated(
    clinician_client, client, clinic, research_model_directory
):
    call_command("add_model", research_model_directory)
    model = TrainedModel.objects.get(name="cnn6 on own")
    url = upload_image(clinician_client, read_typical_sei()).url
    page = get_result_page(clinician_client, url, model=model.pk, label="normal")
    assert "&lt;b&gt;limp" in page.text
    assert page.context["result"]["layers"] == [f"conv{number}" for number in range(1, 7)]
    client.force_login(clinic.admin)
    response = client.post(f"/models/{model.pk}/act/", {"step": "activate"}, follow=True)
    assert "It classifies pictures, and is for advanced mode only." in response.text
    assert not model.activations.exists()


@pytest.mark.slow
def test_model_loading_executes_no_code_from_files(db, research_model_directory):
    directory = research_model_directory
    payload = FileCreatingPayload(directory / "executed")
    card = json.loads((directory / CARD_FILE_NAME).read_text())
    card["design"]["architecture"] = "os.system"
    for file_name, content in (
        (WEIGHTS_FILE_NAME, pickle.dumps(payload)),
        (CARD_FILE_NAME, json.dumps(card).encode()),
    ):
        (directory / file_name).write_bytes(content)
        with pytest.raises(CommandError, match="Cannot load a network"):
            call_command("add_model", directory)
    weights_path = directory / "weights.npz"
    np.savez(weights_path, **{"prototypes/walk": np.array([payload])})
    with pytest.raises(ValueError, match="pickle"):
        deserialize_classifier(load_model_card(), weights_path.read_bytes())
    assert not payload.path.exists()


@pytest.mark.slow
def test_inspection_gei_omits_untrained_type(
    clinician_client, assessed_recording, model_with_added_type
):
    url = inspect_gei(clinician_client, assessed_recording).url
    expected = get_result_page(clinician_client, url).context["result"]
    get_result_page(clinician_client, url, model=model_with_added_type.pk)
    page = get_result_page(clinician_client, url, model=model_with_added_type.pk, label="antalgic")
    assert page.context["result"]["probabilities"] == expected["probabilities"]
    assert page.context["result"]["pictures"] == expected["pictures"]
    assert 'value="antalgic"' not in page.text
    assert "neither identify nor exclude them: Antalgic." in page.text


@pytest.mark.slow
def test_inspection_sei_offers_added_type(clinician_client, model_with_added_type):
    url = upload_image(clinician_client, read_typical_sei(), model=model_with_added_type.pk).url
    page = get_result_page(clinician_client, url)
    assert 'value="antalgic"' in page.text
    assert "neither identify nor exclude" not in page.text
