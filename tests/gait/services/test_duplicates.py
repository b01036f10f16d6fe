"""Merging the metadata of an identical file that is uploaded again."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from gait.models import Alert, AlertReason, Recording
from tests.support.queue import run_queued_tasks
from tests.support.recordings import DEFAULT_CONDITIONS

pytestmark = pytest.mark.slow


def get_changed_answers_detail():
    return Alert.objects.get(reason=AlertReason.ANSWERS_CHANGED).detail


@pytest.fixture
def upload_again(patient_client, patient_url):
    """Return a function that uploads a recording's file as the patient, and runs the tasks."""

    def upload_again(recording, **metadata):
        video = SimpleUploadedFile("again.mp4", recording.original.open().read())
        form = DEFAULT_CONDITIONS | metadata | {"video": video}
        assert patient_client.post(f"/api{patient_url}recordings/", form).status_code == 200
        run_queued_tasks()
        recording.refresh_from_db()

    return upload_again


def test_repeated_upload_updates_unanalyzed_recording(submit_video, upload_again):
    recording = submit_video(b"x", **DEFAULT_CONDITIONS)
    upload_again(recording, aid="frame", fell=True)
    assert recording.aid == "frame"
    assert recording.fell is True


def test_repeated_upload_corrects_unsigned_recording(assessed_recording, upload_again):
    upload_again(assessed_recording, aid="frame")
    assert assessed_recording.aid == "frame"
    assert assessed_recording.assessment.conditions["aid"] == "frame"
    assert "Walking frame, which its next" in get_changed_answers_detail()


def test_repeated_upload_only_alerts_for_older_recording(assessed_recording, upload_again):
    Recording.objects.update(uploaded_at=assessed_recording.uploaded_at - timedelta(days=7))
    upload_again(assessed_recording, aid="frame")
    assert assessed_recording.aid == "none"
    assert "again with: Walking frame" in get_changed_answers_detail()


def test_repeated_upload_only_alerts_for_signed_recording(
    assessed_recording, sign_review, upload_again
):
    sign_review(assessed_recording)
    upload_again(assessed_recording, aid="frame")
    assert assessed_recording.aid == "none"
    assert assessed_recording.assessment.version == 1
    assert "again with: Walking frame" in Alert.objects.get(closed_at=None).detail


def test_repeated_upload_without_fall_annotates_alert(submit_video, upload_again):
    upload_again(submit_video(b"x", **DEFAULT_CONDITIONS, fell=True), fell=False)
    alert = Alert.objects.get(reason=AlertReason.FALL, closed_at=None)
    assert "changed the answer to no" in alert.detail
