"""Submitting a form that was rendered before another user's change."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Patient
from gait.models import WalkRequest
from tests.support.forms import read_form
from tests.support.queue import run_queued_tasks


@pytest.fixture
def patient_url(clinic):
    return clinic.patient.get_absolute_url()


def test_edit_details_when_stale_keeps_both_changes(clinician_client, clinic, patient_url):
    url = f"{patient_url}edit/"
    stale_data = read_form(clinician_client.get(url))
    Patient.objects.update(films_at_home=False, height_cm=165)
    conflict = clinician_client.post(url, stale_data | {"diagnosis": "Typed diagnosis"})
    assert conflict.status_code == 409
    assert conflict.text.count("changed meanwhile") == 2
    assert Patient.objects.get(pk=clinic.patient.pk).diagnosis == ""

    assert clinician_client.post(url, read_form(conflict)).status_code == 302
    patient = Patient.objects.get(pk=clinic.patient.pk)
    assert patient.diagnosis == "Typed diagnosis"
    assert patient.films_at_home is False
    assert patient.height_cm == 165


def test_edit_details_when_both_changed_a_field_shows_both_values(clinician_client, patient_url):
    url = f"{patient_url}edit/"
    stale_data = read_form(clinician_client.get(url))
    Patient.objects.update(diagnosis="Their diagnosis")
    conflict = clinician_client.post(url, stale_data | {"diagnosis": "My diagnosis"})
    assert "“Their diagnosis”" in conflict.text
    assert read_form(conflict)["diagnosis"] == "My diagnosis"


def test_edit_details_when_resubmitted_succeeds(clinician_client, patient_url):
    url = f"{patient_url}edit/"
    data = read_form(clinician_client.get(url)) | {"height_cm": "171"}
    assert clinician_client.post(url, data).status_code == 302
    assert clinician_client.post(url, data).status_code == 302


def test_consent_when_stale_does_not_undo_a_withdrawal(
    clinician_client, patient_client, clinic, patient_url
):
    url = f"{patient_url}consent/"
    stale_data = read_form(clinician_client.get(url)) | {"training": "True"}
    patient_client.post(url, {"care": False, "training": False})
    conflict = clinician_client.post(url, stale_data)
    assert conflict.status_code == 409
    assert read_form(conflict)["care"] == "False"
    assert clinic.patient.get_consent("care") is False


@pytest.mark.slow
def test_walk_request_when_stale_keeps_advanced_due_date(
    clinician_client, clinic, create_assessed_recording, patient_url
):
    url = f"{patient_url}request/"
    WalkRequest.objects.create(patient=clinic.patient, every_days=7)
    stale_data = read_form(clinician_client.get(url)) | {"message": "In the hall"}
    create_assessed_recording()
    conflict = clinician_client.post(url, stale_data)
    clinician_client.post(url, read_form(conflict))
    walk_request = WalkRequest.objects.get()
    assert walk_request.due_on == timezone.localdate() + timedelta(days=7)
    assert walk_request.message == "In the hall"


@pytest.mark.slow
def test_correction_when_stale_does_not_revert_another(clinician_client, assessed_recording):
    url = f"{assessed_recording.get_absolute_url()}correct/"
    stale_data = read_form(clinician_client.get(url))
    clinician_client.post(url, stale_data | {"aid": "stick"})
    run_queued_tasks()
    conflict = clinician_client.post(url, stale_data | {"pace": "fast"})
    assert conflict.status_code == 409
    clinician_client.post(url, read_form(conflict))
    run_queued_tasks()
    assessed_recording.refresh_from_db()
    assert (assessed_recording.aid, assessed_recording.pace) == ("stick", "fast")


@pytest.mark.slow
def test_review_of_retracted_recording_keeps_comment(
    clinician_client, assessed_recording, sign_review
):
    retract_url = f"{assessed_recording.get_absolute_url()}retract/"
    clinician_client.post(retract_url, {"reason": "Mixed up"})
    response = sign_review(assessed_recording, comment="My long comment")
    assert response.status_code == 409
    assert "My long comment" in response.text


def test_note_after_patient_transfer_keeps_text(clinician_client, clinic, patient_url):
    Patient.objects.update(care_team=clinic.other_patient.care_team)
    response = clinician_client.post(f"{patient_url}add/note/", {"text": "<b>My note"})
    assert response.status_code == 404
    assert "&lt;b&gt;My note" in response.text
    assert "Test Patient" not in response.text
