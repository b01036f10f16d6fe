import shutil
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from accounts.models import Mail
from gait.models import Alert, AlertReason, Recording, Upload
from gait.storage import StorageUnavailableError
from gait.storage.local import LocalStorage
from gait.tasks.maintenance import run_maintenance
from tests.support.queue import run_queued_tasks
from tests.support.text import extract_link


@pytest.fixture
def start_upload(patient_client, clinic):
    """Return a function that starts a resumable upload and returns the response."""

    def start_upload(size, client=patient_client, **metadata):
        body = {"key": "k", "name": "walk.mov", "size": size, **metadata}
        return client.post(f"/api/patients/{clinic.patient.pk}/uploads/", body, "application/json")

    return start_upload


def send_part(client, upload, offset, data):
    return client.patch(upload["url"], data, headers={"Upload-Offset": str(offset)})


@pytest.mark.slow
@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(content=st.binary(min_size=2, max_size=60), part_size=st.integers(5, 30))
def test_upload_resumes_and_rejects_repeated_part(start_upload, patient_client, content, part_size):
    for offset in range(0, len(content), part_size):
        upload = start_upload(len(content)).json()
        assert upload["received"] == offset
        part = content[offset : offset + part_size]
        assert send_part(patient_client, upload, offset, part).status_code == 200
        assert send_part(patient_client, upload, offset, part).status_code == 409
    recording = Recording.objects.get(pk=patient_client.get(upload["url"]).json()["recording"])
    assert Path(recording.original.path).read_bytes() == content


def test_duplicate_upload_adds_only_newly_reported_fall(
    start_upload, patient_client, clinician_client, clinic
):
    first = send_part(patient_client, start_upload(3, fell=False).json(), 0, b"abc").json()
    second = send_part(patient_client, start_upload(3, fell=True).json(), 0, b"abc").json()
    assert second["recording"] == first["recording"]
    assert second["was_duplicate"] is True
    response = clinician_client.post(
        f"/api/patients/{clinic.patient.pk}/recordings/", {"video": SimpleUploadedFile("b", b"abc")}
    )
    assert response.status_code == 200
    assert response.json()["fell"] is True
    assert Recording.objects.count() == 1
    assert Alert.objects.get().reason == AlertReason.FALL


def test_reported_fall_alerts_before_video_arrives(start_upload, patient_client):
    upload = start_upload(3, fell=True).json()
    assert Alert.objects.get().reason == AlertReason.FALL
    recording_id = send_part(patient_client, upload, 0, b"abc").json()["recording"]
    assert str(Alert.objects.get().recording_id) == recording_id


def test_second_reported_fall_creates_new_alert_and_mail(start_upload, patient_client):
    start_upload(3, fell=True)
    send_part(patient_client, start_upload(4, fell=True, suddenly_worse=True).json(), 0, b"abcd")
    Alert.objects.update(closed_at=timezone.now())
    send_part(patient_client, start_upload(3, fell=True).json(), 0, b"abc")
    assert Alert.objects.filter(reason=AlertReason.FALL).count() == 2
    assert Mail.objects.filter(kind="alert").count() == 2


def test_start_upload_rejects_invalid_request(start_upload):
    assert "1 GB" in start_upload(10**9 + 1).text
    assert start_upload(3, is_import=True).status_code == 400
    assert start_upload(3, walked_on="2999-01-01").status_code == 400


def test_part_with_invalid_size_or_offset_is_rejected(start_upload, patient_client):
    upload = start_upload(3).json()
    assert send_part(patient_client, upload, 0, b"abcd").status_code == 409
    assert send_part(patient_client, upload, 1, b"a").status_code == 409
    assert send_part(patient_client, upload, "x", b"a").status_code == 400


def test_stale_upload_is_deleted_with_its_parts(start_upload, patient_client):
    send_part(patient_client, start_upload(9).json(), 0, b"abc")
    (part_key,) = Upload.objects.get().parts
    Upload.objects.update(touched_at=timezone.now() - timedelta(days=3))
    run_maintenance()
    assert not Upload.objects.exists()
    assert not default_storage.exists(part_key)


def test_upload_without_home_clearance_is_forbidden_to_patient(
    start_upload, patient_client, clinician_client, clinic
):
    upload = start_upload(3).json()
    clinic.patient.films_at_home = False
    clinic.patient.save()
    patient_url = clinic.patient.get_absolute_url()
    assert "do not film at home" in patient_client.get(patient_url).text
    assert patient_client.post(f"{patient_url}upload/").status_code == 403
    assert patient_client.post(f"/api{patient_url}recordings/").status_code == 403
    assert start_upload(3).status_code == 403
    assert send_part(patient_client, upload, 0, b"abc").status_code == 403
    assert start_upload(3, client=clinician_client).status_code == 201


def test_carer_of_two_patients_uploads_until_removed(
    clinician_client, clinic, mailoutbox, start_upload
):
    clinic.other_patient.care_team.clinicians.add(clinic.clinician)
    form_data = {"name": "Test Carer", "email": "Carer@example.org"}
    for patient in (clinic.patient, clinic.other_patient):
        clinician_client.post(f"/patients/{patient.pk}/carers/new/", form_data)
    run_queued_tasks()
    client = Client()
    password_url = client.get(extract_link(mailoutbox[0].body)).headers["Location"]
    passwords = dict.fromkeys(("new_password1", "new_password2"), "a long walk home")
    assert len(client.post(password_url, passwords, follow=True).context["patients"]) == 2
    assert send_part(client, start_upload(3, client=client).json(), 0, b"abc").json()["recording"]

    carers_url = f"/patients/{clinic.patient.pk}/carers/"
    clinician_client.post(f"{carers_url}{clinic.patient.carers.get().pk}/remove/")
    assert client.get(clinic.patient.get_absolute_url()).status_code == 404
    assert client.get(clinic.other_patient.get_absolute_url()).status_code == 200
    response = clinician_client.post(f"{carers_url}new/", form_data | {"email": clinic.admin.email})
    assert "staff address" in response.text


def test_last_part_without_disk_space_gets_507_and_resumes(
    start_upload, patient_client, monkeypatch
):
    upload = start_upload(4).json()
    send_part(patient_client, upload, 0, b"ab")
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=200 * 10**6 + 3))
        assert send_part(patient_client, upload, 2, b"cd").status_code == 507
    assert send_part(patient_client, upload, 2, b"cd").json()["recording"]
    assert Recording.objects.get().original.read() == b"abcd"


def test_part_during_storage_outage_gets_503_and_resumes(start_upload, patient_client, monkeypatch):
    def raise_storage_error(*_arguments):
        raise StorageUnavailableError

    upload = start_upload(3).json()
    with monkeypatch.context() as patch:
        patch.setattr(LocalStorage, "_save", raise_storage_error)
        assert send_part(patient_client, upload, 0, b"abc").status_code == 503
    assert send_part(patient_client, upload, 0, b"abc").json()["recording"]
