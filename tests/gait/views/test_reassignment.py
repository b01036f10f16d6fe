"""Refiling a recording under another patient, and transferring a patient to another care team."""

import pytest

from gait.models import Alert, Recording
from tests.factories import CareTeamFactory
from tests.support.queue import run_queued_tasks


@pytest.mark.slow
def test_retraction_refiles_recording_under_correct_patient(
    create_assessed_recording, sign_review, clinician_client, patient_client, clinic
):
    recording = create_assessed_recording(fell=True, aid="stick")
    sign_review(recording, release="on")
    url = f"/walks/{recording.pk}/retract/"
    incomplete_data = {"reason": "Mixed up", "owner": "other_r-1"}
    form_data = incomplete_data | {"born": "1970-06-01"}
    assert "None of your patients" in clinician_client.post(url, form_data).text
    clinic.other_patient.care_team.clinicians.add(clinic.clinician)
    assert "Give both" in clinician_client.post(url, incomplete_data).text
    clinician_client.post(url, form_data)

    assert patient_client.get(recording.get_absolute_url()).status_code == 404
    for client in (patient_client, clinician_client):
        for path in ("trends/", "csv/", "fhir/", "recordings/"):
            response = client.get(f"/api/patients/{clinic.patient.pk}/{path}")
            assert response.status_code == 200
            assert str(recording.pk) not in response.getvalue().decode()
    refiled = Recording.objects.get(patient=clinic.other_patient)
    assert refiled.aid == "stick"
    assert refiled.walked_at == recording.walked_at
    assert refiled.digest == recording.digest
    assert {alert.patient for alert in Alert.objects.filter(closed_at=None)} == {clinic.patient}
    assert "Retracted" in clinician_client.get(recording.get_absolute_url()).text


def test_transfer_moves_patient_and_notifies_new_team(clinician_client, client, clinic, mailoutbox):
    url = f"/patients/{clinic.patient.pk}/hand-over/"
    empty_team = CareTeamFactory()
    assert "valid choice" in clinician_client.post(url, {"team": empty_team.pk}).text
    clinician_client.post(url, {"team": clinic.other_patient.care_team_id, "note": "Moving house"})
    run_queued_tasks()
    assert clinician_client.get(clinic.patient.get_absolute_url()).status_code == 404
    assert [mail.to for mail in mailoutbox] == [["other_clinician@example.org"]]
    client.force_login(clinic.other_clinician)
    assert "Moving house" in client.get(clinic.patient.get_absolute_url()).text
