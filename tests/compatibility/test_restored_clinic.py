"""A clinic that release 0.4.0 stored opens whole, and its pending work completes."""

import csv
import hashlib
import json
import shutil
from io import StringIO

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.utils.module_loading import import_string
from django_q.models import Schedule

from gait.models import Inspection, TrainedModel
from tests.compatibility.fixture_files import (
    BACKUP_DIRECTORY,
    EXPECTED,
    FIXTURE_DIRECTORY,
    IDS,
    find_differences,
)
from tests.compatibility.generate_0_4_0 import TOTP_SECRET, UPLOAD_CONTENT, summarize_response
from tests.support.auth import generate_totp_code
from tests.support.queue import run_queued_tasks

# One group, so that one test process restores the backup.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("compatibility")]


def parse_csv(summary):
    """Replace a response summary's CSV text by its rows, so that added columns are allowed."""
    if "csv" not in summary:
        return summary
    return summary | {"csv": list(csv.DictReader(StringIO(summary["csv"])))}


def get_recording(client, name):
    return client.get(f"/api/recordings/{IDS[name]}/").json()


def test_restore_copies_every_file(restored_installation, db):
    hashes = json.loads((BACKUP_DIRECTORY / "manifest.json").read_text())["sha256"]
    names = [name for name in hashes if name.startswith("files/")]
    assert len(names) > 50
    for name in names:
        content = (settings.MEDIA_ROOT / name.removeprefix("files/")).read_bytes()
        assert hashlib.sha256(content).hexdigest() == hashes[name], name


@pytest.mark.parametrize("role", ["clinician", "patient"])
def test_api_responses_only_gain_keys(clients, role):
    expected = {url: parse_csv(summary) for url, summary in EXPECTED["api"][role].items()}
    actual = {url: parse_csv(summarize_response(clients[role].get(url))) for url in expected}
    assert len(expected) > 50
    # Since 0.5.0, trends rescale lengths in two steps, which changes the last bit.
    assert find_differences(expected, actual, tolerance=1e-12) == []


@pytest.mark.parametrize("role", ["clinician", "patient", "admin"])
def test_pages_open(clients, role):
    urls = EXPECTED["pages"][role]
    assert len(urls) > 10
    assert {url: clients[role].get(url).status_code for url in urls} == dict.fromkeys(urls, 200)


def test_password_and_second_factor_issue_token(restored_installation, db, client, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    credentials = {"email": "clinician@example.org", "password": "password"}
    assert client.post("/api/token/", credentials).status_code == 401
    response = client.post("/api/token/", credentials | {"code": generate_totp_code(TOTP_SECRET)})
    assert response.status_code == 201


def test_report_link_downloads_pdf(restored_installation, db, client):
    # A restore revokes report links, but an upgrade in place does not.
    with connection.cursor() as cursor:
        cursor.execute("UPDATE gait_sharedreport SET revoked_at = NULL")
    assert client.post(EXPECTED["report_link"]).getvalue().startswith(b"%PDF")


def test_unfinished_upload_resumes_with_its_metadata(clients):
    client = clients["patient"]
    upload = client.patch(
        f"/api/uploads/{IDS['upload']}/", UPLOAD_CONTENT[512:], headers={"Upload-Offset": "512"}
    ).json()
    recording = client.get(f"/api/recordings/{upload['recording']}/").json()
    assert (recording["aid"], recording["fell"]) == ("stick", False)
    assert recording["walked_at"].startswith("2026-12-01")
    assert client.get(recording["files"]["original"]).getvalue() == UPLOAD_CONTENT


def test_scheduled_task_is_importable(restored_installation, db):
    assert callable(import_string(Schedule.objects.get().func))


def test_queued_tasks_match_release_0_4_0(clients, mailoutbox):
    client = clients["clinician"]
    # These two read a stored pose track, and classify it with the clinic's model.
    for name, action, data in (
        ("unanswered", "answer", {"walker": 1}),
        ("answered", "reanalysis", {}),
    ):
        response = client.post(f"/api/recordings/{IDS[name]}/{action}/", data, "application/json")
        assert response.status_code == 202

    run_queued_tasks()

    expected = EXPECTED["after_tasks"]
    for name in ("unanswered", "answered"):
        actual = get_recording(client, name)["assessment"]
        for key in ("id", "url", "created_at"):
            actual[key] = expected[name][key]
        actual["versions"]["code"] = expected[name]["versions"]["code"]
        assert find_differences(expected[name], actual, tolerance=0.002) == []
    # The pose network's output varies between processors, so compare only robust values.
    actual = get_recording(client, "queued")["assessment"]
    assert actual["conditions"] == expected["queued"]["conditions"]
    assert actual["measures"]["cadence_spm"]["value"] == pytest.approx(
        expected["queued"]["measures"]["cadence_spm"]["value"], abs=1
    )
    for name in ("queued_network_inspection", "queued_model_inspection"):
        probabilities = Inspection.objects.get(pk=IDS[name]).found["probabilities"]
        # 0.4.0 also listed, at probability 0, the classes that a network was not trained on.
        trained = {label: value for label, value in expected[name].items() if value}
        assert probabilities == pytest.approx(trained, abs=0.002)
        assert "Channel 1 of" in client.get(f"/advanced/{IDS[name]}/").text
    release_mails = [mail for mail in mailoutbox if IDS["answered"] in mail.body]
    assert [mail.to for mail in release_mails] == [["patient@example.org"]]


def test_add_model_loads_experiment_network(restored_installation, db, tmp_path):
    shutil.copy(FIXTURE_DIRECTORY / "network.json", tmp_path)
    (weights_path,) = BACKUP_DIRECTORY.glob("files/models/*/weights.safetensors")
    shutil.copy(weights_path, tmp_path)
    call_command("add_model", tmp_path, "--name", "Added again")
    original = TrainedModel.objects.get(pk=IDS["experiment_network"])
    assert TrainedModel.objects.get(name="Added again").card == original.card
