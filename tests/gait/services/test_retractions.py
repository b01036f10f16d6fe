"""Retracting, refiling and restoring a recording."""

import pytest

from gait.models import Alert, Recording, WalkRequest


@pytest.mark.parametrize(
    ("owner_fields", "expected_message"),
    [
        ({"born": "1970-06-01"}, "Give both"),
        ({"owner": "other_R-1"}, "Give both"),
        ({"owner": "R-1", "born": "1970-06-01"}, "already in that patient"),
    ],
)
def test_retract_recording_rejects_invalid_owner(
    submit_video, clinician_client, owner_fields, expected_message
):
    url = f"{submit_video(b'x').get_absolute_url()}retract/"
    response = clinician_client.post(url, {"reason": "Mixed up", **owner_fields})
    assert expected_message in response.text
    assert Recording.objects.get().retracted_at is None


def test_retraction_and_restoration_include_duplicates(
    submit_video, patient_client, clinician_client, clinic, refile_form
):
    original = submit_video(b"x")
    duplicate = submit_video(b"y")
    Recording.objects.filter(pk=duplicate.pk).update(duplicate_of=original)
    url = original.get_absolute_url()
    clinician_client.post(f"{url}retract/", refile_form)
    assert patient_client.get(duplicate.get_absolute_url()).status_code == 404
    assert Recording.objects.get(pk=duplicate.pk).refiled_to == clinic.other_patient
    clinician_client.post(f"{url}mark/", {"as": "restored"})
    assert patient_client.get(duplicate.get_absolute_url()).status_code == 200
    assert Recording.objects.get(pk=duplicate.pk).refiled_to is None


@pytest.mark.slow
def test_restore_recording_retracts_refiled_copy(
    create_assessed_recording, clinician_client, patient_client, clinic, refile_form
):
    WalkRequest.objects.create(patient=clinic.patient)
    recording = create_assessed_recording()
    url = recording.get_absolute_url()
    clinician_client.post(f"{url}retract/", refile_form)
    assert "Undo the retraction" in clinician_client.get(url).text
    for _ in range(2):
        response = clinician_client.delete(f"/api/recordings/{recording.pk}/retraction/")
        assert response.status_code == 204
    assert Recording.objects.get(retracted_at=None) == recording
    assert patient_client.get(url).status_code == 200
    assert not WalkRequest.objects.exists()
    assert Alert.objects.get(closed_at=None).recording == recording
    refiled_copy = clinic.other_patient.recordings.get()
    response = clinician_client.delete(f"/api/recordings/{refiled_copy.pk}/retraction/")
    assert response.status_code == 409


def test_restore_recording_conflicts_with_repeated_upload(submit_video, clinician_client):
    url = f"/api/recordings/{submit_video(b'x').pk}/retraction/"
    clinician_client.post(url, {"reason": "Mixed up"})
    submit_video(b"x")
    assert clinician_client.delete(url).status_code == 409
