"""The height that a recording is analyzed with, for children and for patients without one."""

from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.utils import timezone

from accounts.models import Patient
from accounts.services.heights import HeightHistory, record_height
from gait.models import Alert, AlertReason
from gait.tasks import analysis
from ml.synthetic.motion import SyntheticGait
from tests.support.forms import read_form
from tests.support.queue import run_queued_tasks
from tests.support.text import extract_pdf_text

TODAY = timezone.localdate()


@pytest.fixture
def child(clinic):
    """Return `clinic.patient` as a ten-year-old who was measured at 140 cm today."""
    clinic.patient.birth_date = TODAY - timedelta(days=3650)
    clinic.patient.height_cm = 140
    clinic.patient.save()
    record_height(clinic.patient, 140, TODAY)
    return clinic.patient


@pytest.mark.parametrize(
    ("days_ago", "expected_cm"), [(-200, None), (-100, 140), (300, 135), (700, 130), (900, None)]
)
def test_child_height_is_interpolated_but_not_extrapolated(child, days_ago, expected_cm):
    record_height(child, 130, TODAY - timedelta(days=600))
    assert HeightHistory(child).get_height_cm(TODAY - timedelta(days=days_ago)) == expected_cm


def test_child_height_is_replaced_by_prompt_correction(child):
    record_height(child, 104, TODAY - timedelta(days=2))
    record_height(child, 141, TODAY)
    assert HeightHistory(child).get_height_cm(TODAY - timedelta(days=2)) == 141


def test_child_height_can_be_confirmed_unchanged(child, clinician_client, patient_url):
    child.heights.update(measured_on=TODAY - timedelta(days=200))
    assert "No current height" in clinician_client.get(patient_url).text
    form = read_form(clinician_client.get(f"{patient_url}edit/"))
    clinician_client.post(f"{patient_url}edit/", form | {"is_height_remeasured": "on"})
    assert "No current height" not in clinician_client.get(patient_url).text


@pytest.mark.slow
def test_old_child_recording_is_unscaled_until_height_is_entered(
    child, create_assessed_recording, submit_video, clinician_client
):
    recording = create_assessed_recording(is_import=True, walked_on=TODAY - timedelta(days=1000))
    assert "speed_mps" not in recording.assessment.measures
    url = f"{recording.get_absolute_url()}correct/"
    clinician_client.post(url, read_form(clinician_client.get(url)) | {"height_cm": 120})
    run_queued_tasks()
    recording.refresh_from_db()
    assert recording.assessment.subject["height_cm"] == 120
    assert submit_video(b"x", walked_on=TODAY - timedelta(days=500)).height_cm == 130


@pytest.mark.slow
def test_failed_correction_stores_no_child_height(
    child, create_assessed_recording, correct_recording, monkeypatch
):
    recording = create_assessed_recording()
    monkeypatch.setattr(analysis, "analyze_tracks", Mock(side_effect=RuntimeError))
    correct_recording(recording, height_cm=104)
    assert child.heights.get().height_cm == 140


@pytest.mark.slow
def test_child_trend_uses_relative_measure_after_height_expires(
    child, create_assessed_recording, clinician_client, patient_url
):
    create_assessed_recording(days_ago=30)
    child.heights.update(measured_on=TODAY - timedelta(days=200))
    assert create_assessed_recording().height_cm is None
    (trend,) = clinician_client.get(f"/api{patient_url}trends/?measure=speed_mps").json()["trends"]
    assert trend["measure"] == "speed_pct_height_per_s"
    assert len(trend["points"]) == 2
    assert trend["overall"]["difference"] == pytest.approx(0, abs=0.5)


@pytest.mark.slow
def test_patient_without_height_has_pages_reports_and_trends(
    create_assessed_recording, clinician_client, patient_client, patient_url
):
    Patient.objects.update(height_cm=None)
    recording = create_assessed_recording()
    assert "No current height" in clinician_client.get(patient_url).text
    for client in (clinician_client, patient_client):
        for url in (patient_url, f"{patient_url}walks/", recording.get_absolute_url()):
            text = client.get(url).text
            assert "% of height/s" in text
            assert "None cm" not in text
        for url in (f"/api{patient_url}", f"/api/recordings/{recording.pk}/"):
            assert "% of height/s" in extract_pdf_text(client.get(f"{url}pdf/").content)
            assert b"speed_pct_height_per_s" in client.get(f"{url}fhir/").getvalue()
            assert client.get(f"{url}csv/").getvalue().count(b"\n") == 2

    clinician_client.patch(f"/api{patient_url}", {"height_cm": 170}, "application/json")
    trend = clinician_client.get(f"/api{patient_url}trends/?measure=speed_mps").json()["trends"][0]
    assert trend["points"][0]["value"] == pytest.approx(SyntheticGait().speed_mps, abs=0.06)
    assert "One walk was analysed with another" in clinician_client.get(patient_url).text


@pytest.mark.slow
def test_decline_is_detected_without_height(create_assessed_recording, clinician_client):
    create_assessed_recording(1.2, days_ago=3)
    create_assessed_recording(0.8, days_ago=2)
    latest_url = create_assessed_recording(0.8, days_ago=1).get_absolute_url()
    clinician_client.post(f"{latest_url}exclude/", {"reason": "A slip"})
    Patient.objects.update(height_cm=None)
    clinician_client.post(f"{latest_url}mark/", {"as": "included"})
    alert = Alert.objects.get(reason=AlertReason.DECLINE, closed_at=None)
    assert alert.detail == "Speed from 71 to 47 % of height/s"
