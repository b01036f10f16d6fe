"""Alerts for a fall or a sudden decline that is reported with an upload."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Mail
from gait.models import Alert, AlertReason, Recording
from gait.services.erasure import erase_patient, request_erasure

PATIENT_FALL = ("R-1", AlertReason.FALL)


def get_open_self_reports():
    """Return the record number and reason of each open self-report."""
    alerts = Alert.objects.filter(closed_at=None, reason__lte=AlertReason.SUDDEN_DECLINE)
    return sorted(alerts.values_list("patient__record_number", "reason"))


def finish_upload(client, upload, content=b"abc"):
    return client.patch(upload["url"], content, headers={"Upload-Offset": "0"})


@pytest.fixture
def start_upload(patient_url):
    """Return a function that starts or resumes a three-byte upload, and returns its JSON."""

    def start_upload(client, **fields):
        form = {"key": "k", "name": "a", "size": 3} | fields
        return client.post(f"/api{patient_url}uploads/", form).json()

    return start_upload


def test_self_reports_stay_open_after_retraction(submit_video, clinician_client, patient_url):
    recording = submit_video(b"x", fell=True, suddenly_worse=True)
    clinician_client.post(f"{recording.get_absolute_url()}retract/", {"reason": "Mixed up"})
    assert get_open_self_reports() == [PATIENT_FALL, ("R-1", AlertReason.SUDDEN_DECLINE)]
    assert "by patient@example.org" in clinician_client.get(patient_url).text


@pytest.mark.parametrize(
    ("is_copied", "expected_reports"),
    [(False, [PATIENT_FALL]), (True, [PATIENT_FALL, ("other_R-1", AlertReason.FALL)])],
)
def test_fall_is_copied_on_refiling_only_if_requested(
    submit_video, clinician_client, clinic, refile_form, is_copied, expected_reports
):
    url = f"{submit_video(b'x', fell=True).get_absolute_url()}retract/"
    clinician_client.post(url, refile_form | {"copies_self_reports": is_copied})
    assert get_open_self_reports() == expected_reports
    assert bool(clinic.other_patient.recordings.get().fell) == is_copied


def test_fall_stays_open_after_refiled_patient_is_erased(
    submit_video, clinician_client, clinic, refile_form
):
    recording = submit_video(b"x", fell=True)
    clinician_client.post(f"{recording.get_absolute_url()}retract/", refile_form)
    request_erasure(patient=clinic.other_patient, user=clinic.other_patient_user)
    erase_patient(request=clinic.other_patient.erasures.get(), user=clinic.admin)
    assert not Recording.objects.exists()
    assert get_open_self_reports() == [PATIENT_FALL]


@pytest.mark.parametrize("carer_content", [b"abc", b"xyz"])
def test_fall_from_patient_and_carer_raises_one_alert(
    start_upload, patient_client, carer_client, carer_content
):
    patient_upload = start_upload(patient_client, fell=True)
    carer_upload = start_upload(carer_client, fell=True)
    responses = [
        finish_upload(patient_client, patient_upload),
        finish_upload(carer_client, carer_upload, carer_content),
        finish_upload(patient_client, start_upload(patient_client, fell=True)),
    ]
    assert {response.status_code for response in responses} == {200}
    assert "carer@example.org; patient@example.org" in Alert.objects.get().detail


def test_resumed_upload_stores_newer_metadata(start_upload, patient_client):
    start_upload(patient_client, aid="none", fell=False)
    finish_upload(patient_client, start_upload(patient_client, aid="frame", fell=True))
    recording = Recording.objects.get()
    assert recording.aid == "frame"
    assert recording.fell is True
    assert recording.alerts.count() == 1


def test_withdrawn_fall_stays_open_with_annotation(start_upload, patient_client):
    start_upload(patient_client, fell=True)
    finish_upload(patient_client, start_upload(patient_client, fell=False))
    assert "changed the answer to no" in Recording.objects.get().alerts.get(closed_at=None).detail


def test_replaced_upload_reports_fall_once(start_upload, patient_client):
    abandoned = start_upload(patient_client, fell=True)
    replacement = start_upload(patient_client, key="other", fell=True, replaces=abandoned["id"])
    finish_upload(patient_client, replacement)
    assert Alert.objects.get().recording == Recording.objects.get()
    assert Mail.objects.count() == 1


def test_fall_after_closed_withdrawal_raises_new_alert(start_upload, patient_client):
    start_upload(patient_client, fell=True)
    start_upload(patient_client, fell=False)
    Alert.objects.update(closed_at=timezone.now())
    finish_upload(patient_client, start_upload(patient_client, fell=True))
    assert get_open_self_reports() == [PATIENT_FALL]


def test_newer_fall_stays_separate_when_old_video_is_uploaded_again(
    start_upload, patient_client, carer_client
):
    finish_upload(carer_client, start_upload(carer_client, fell=True), b"old")
    Alert.objects.update(created_at=timezone.now() - timedelta(days=10))
    finish_upload(patient_client, start_upload(patient_client, fell=True), b"new")
    finish_upload(carer_client, start_upload(carer_client, fell=True), b"old")
    assert get_open_self_reports() == [PATIENT_FALL] * 2
