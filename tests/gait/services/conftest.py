"""Fixtures shared by the tests of the gait services."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.queue import run_queued_tasks


@pytest.fixture
def patient_url(clinic):
    return clinic.patient.get_absolute_url()


@pytest.fixture
def refile_form(clinic):
    """Return retraction form data that refiles to `other_patient`, whom the clinician may edit."""
    clinic.other_patient.care_team.clinicians.add(clinic.clinician)
    return {"reason": "Mixed up", "owner": "other_R-1", "born": "1970-06-01"}


@pytest.fixture
def correct_recording(clinician_client):
    """Return a function that requests a re-analysis, runs it, and reloads the recording."""

    def correct_recording(recording, **corrections):
        url = f"/api/recordings/{recording.pk}/reanalysis/"
        assert clinician_client.post(url, corrections).status_code == 202
        run_queued_tasks()
        recording.refresh_from_db()

    return correct_recording


@pytest.fixture
def send_progress_report(clinician_client, patient_url):
    def send_progress_report(address):
        form = {"address": address, "reader": "household", "days": 1}
        assert clinician_client.post(f"{patient_url}send/", form).status_code == 302

    return send_progress_report


@pytest.fixture
def request_walk(clinician_client, patient_url):
    """Return a function that posts the walk request form, with the message "In the hall"."""

    def request_walk(due_in_days, every_days=0):
        form = {
            "due_on": timezone.localdate() + timedelta(days=due_in_days),
            "every_days": every_days,
            "message": "In the hall",
        }
        clinician_client.post(f"{patient_url}request/", form)

    return request_walk
