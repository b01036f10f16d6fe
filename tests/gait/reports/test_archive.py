import io
import json
import zipfile

import pytest


def download_archive(client, patient):
    """Return the content of each file in the patient's archive, by base name."""
    content = client.post(f"{patient.get_absolute_url()}download/").getvalue()
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name.rpartition("/")[2]: archive.read(name) for name in archive.namelist()}


@pytest.mark.slow
def test_archive_contains_only_what_user_may_see(
    clinic, patient_client, clinician_client, create_assessed_recording
):
    recording = create_assessed_recording(gait_type={"label": "propulsive"})
    note_url = f"{clinic.patient.get_absolute_url()}add/note/"
    clinician_client.post(note_url, {"text": "A private thought"})
    patient_files = download_archive(patient_client, clinic.patient)
    clinician_files = download_archive(clinician_client, clinic.patient)
    assert patient_files["original.mp4"] == recording.original.read()
    expected_names = {"video.mp4", "pose_track.npz", "progress.pdf", "walks.csv", "fhir.json"}
    assert patient_files.keys() >= expected_names
    (assessment,) = json.loads(patient_files["walk.json"])["versions"]
    assert assessment["measures"] == recording.assessment.measures
    assert json.loads(patient_files["record.json"])["consents"][0]["purpose"] == "care"
    for clinician_only_text in (b"propulsive", b"A private thought"):
        assert clinician_only_text not in b"".join(patient_files.values())
        assert clinician_only_text in b"".join(clinician_files.values())
