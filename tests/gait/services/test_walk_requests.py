"""Which recordings fulfill a walk request, and which changes reopen it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from gait.models import WalkRequest
from tests.support.queue import run_queued_tasks

pytestmark = pytest.mark.slow

TODAY = timezone.localdate()


def test_request_is_fulfilled_only_by_assessed_recording_near_due_date(
    request_walk, create_assessed_recording, submit_video, patient_client
):
    request_walk(due_in_days=30)
    create_assessed_recording()
    assert "next video is due" in patient_client.get("/", follow=True).text
    request_walk(due_in_days=0)
    submit_video(b"x")
    run_queued_tasks()
    assert "In the hall" in patient_client.get("/", follow=True).text
    create_assessed_recording()
    assert "Nothing is due" in patient_client.get("/", follow=True).text


def test_recurring_request_keeps_weekday_after_missed_dates(
    request_walk, create_assessed_recording
):
    request_walk(due_in_days=-16, every_days=7)
    create_assessed_recording()
    create_assessed_recording()
    assert WalkRequest.objects.get().due_on == TODAY + timedelta(days=5)


@pytest.mark.parametrize("is_excluded", [False, True])
def test_request_is_not_fulfilled_by_including_rejected_recording(
    submit_video, clinician_client, clinic, is_excluded
):
    WalkRequest.objects.create(patient=clinic.patient)
    url = f"/api/recordings/{submit_video(b'x').pk}/exclusion/"
    run_queued_tasks()
    if is_excluded:
        clinician_client.post(url, {"reason": "Not a walk"})
    assert clinician_client.delete(url).status_code == 204
    assert WalkRequest.objects.exists()


@pytest.mark.parametrize("every_days", [0, 28])
def test_request_is_reopened_and_fulfilled_by_date_corrections(
    create_assessed_recording, correct_recording, clinic, every_days
):
    WalkRequest.objects.create(patient=clinic.patient, every_days=every_days)
    requests_due_today = WalkRequest.objects.filter(due_on=TODAY)
    recording = create_assessed_recording()
    assert not requests_due_today.exists()
    correct_recording(recording, walked_on=TODAY - timedelta(days=90))
    assert requests_due_today.exists()
    correct_recording(recording, walked_on=TODAY)
    assert not requests_due_today.exists()
