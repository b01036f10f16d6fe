"""A recording counts toward the trends only once it has a trusted date."""

from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from gait.models import Alert, AlertReason, Recording, WalkRequest
from gait.trends.history import get_trend_recordings
from tests.support.forms import read_form
from tests.support.queue import run_queued_tasks
from tests.support.videos import set_creation_time

pytestmark = pytest.mark.slow


def test_import_uses_camera_date_without_alert_or_mail(submit_video, synthetic_video, mailoutbox):
    filmed_at = datetime(2021, 3, 4, 9, tzinfo=UTC)
    recording = submit_video(set_creation_time(synthetic_video, filmed_at), is_import=True)
    run_queued_tasks()
    recording.refresh_from_db()
    assert recording.walked_at == filmed_at
    assert recording.assessment.subject["age"] == 50
    assert mailoutbox == []
    assert not Alert.objects.exists()


def test_upload_uses_recent_camera_date(submit_video, synthetic_video, clinician_client):
    filmed_at = timezone.now().replace(microsecond=0) - timedelta(days=7)
    recording = submit_video(set_creation_time(synthetic_video, filmed_at))
    run_queued_tasks()
    assert Recording.objects.get().walked_at == filmed_at
    assert "filmed on" not in clinician_client.get(recording.get_absolute_url()).text


def test_upload_with_old_camera_date_counts_only_after_confirmation(
    submit_video, synthetic_video, clinician_client, patient_client, clinic
):
    WalkRequest.objects.create(patient=clinic.patient)
    submit_video(b"x", aid="none", walked_on=date(2014, 1, 1))
    content = set_creation_time(synthetic_video, datetime(2015, 5, 1, tzinfo=UTC))
    url = submit_video(content, aid="frame").get_absolute_url()
    run_queued_tasks()
    assert not Alert.objects.filter(reason=AlertReason.INCREASED_SUPPORT, closed_at=None).exists()
    assert not get_trend_recordings(clinic.patient).exists()
    for client in (clinician_client, patient_client):
        assert "filmed on 1 May 2015" in client.get(url).text
    clinician_client.post(f"{url}correct/", read_form(clinician_client.get(f"{url}correct/")))
    run_queued_tasks()
    assert get_trend_recordings(clinic.patient).get().walked_on == date(2015, 5, 1)
    assert WalkRequest.objects.exists()


def test_undated_import_counts_only_after_correction(
    create_assessed_recording, clinician_client, clinic
):
    recording = create_assessed_recording(is_import=True)
    trends_url = f"/api/patients/{clinic.patient.pk}/trends/"
    assert clinician_client.get(trends_url).json()["trends"] == []
    assert "has no date" in clinician_client.get(clinic.patient.get_absolute_url()).text
    corrections = {"walked_on": "2020-02-03", "height_cm": 170}
    clinician_client.post(f"/walks/{recording.pk}/correct/", corrections)
    run_queued_tasks()
    trends = clinician_client.get(trends_url).json()["trends"]
    assert trends[0]["points"][0]["walked_at"].startswith("2020-02-03")
