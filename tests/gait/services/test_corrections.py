"""Re-analysis with corrected inputs, and the state that depends on those inputs."""

from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.utils import timezone

from accounts.models import Patient
from gait.models import Alert, AlertReason
from gait.tasks import analysis
from tests.factories import RecordingFactory
from tests.support.forms import read_form
from tests.support.queue import run_queued_tasks

TODAY = timezone.localdate()


def get_open_alert_details(reason):
    return [alert.detail for alert in Alert.objects.filter(closed_at=None, reason=reason)]


def get_warning_codes(recording):
    return [warning["code"] for warning in recording.assessment.remarks]


@pytest.mark.slow
def test_corrections_stay_pending_until_reanalysis_succeeds(
    assessed_recording, correct_recording, clinician_client, monkeypatch
):
    recording = assessed_recording
    original_values = (recording.walked_at, recording.aid, recording.height_cm)
    corrected_date = TODAY - timedelta(days=30)
    with monkeypatch.context() as patch:
        patch.setattr(analysis, "analyze_tracks", Mock(side_effect=RuntimeError))
        correct_recording(recording, walked_on=corrected_date, aid="stick", height_cm=180)
    assert (recording.walked_at, recording.aid, recording.height_cm) == original_values
    url = recording.get_absolute_url()
    assert "corrections were not applied" in clinician_client.get(url).text
    assert read_form(clinician_client.get(f"{url}correct/"))["aid"] == "stick"

    clinician_client.post(f"{url}retry/")
    run_queued_tasks()
    recording.refresh_from_db()
    assert recording.walked_on == corrected_date
    assert recording.aid == "stick"
    assert recording.height_cm == 180
    assert recording.corrections == {}
    assert recording.assessment.conditions["aid"] == "stick"


@pytest.mark.slow
@pytest.mark.parametrize(("aid", "is_baseline"), [("none", True), ("stick", False)])
def test_correction_clears_baseline_only_if_series_changes(
    assessed_recording, clinician_client, correct_recording, aid, is_baseline
):
    clinician_client.post(f"{assessed_recording.get_absolute_url()}mark/", {"as": "baseline"})
    correct_recording(assessed_recording, aid=aid)
    assert assessed_recording.is_baseline == is_baseline


@pytest.mark.slow
def test_corrected_aid_updates_closes_and_raises_support_alert(
    create_assessed_recording, correct_recording
):
    create_assessed_recording(days_ago=10)
    recording = create_assessed_recording(aid="frame")
    for aid, expected_details in (
        ("stick", ["One stick or crutch · No help"]),
        ("none", []),
        ("frame", ["Walking frame · No help"]),
    ):
        correct_recording(recording, aid=aid)
        assert get_open_alert_details(AlertReason.INCREASED_SUPPORT) == expected_details


@pytest.mark.slow
def test_reanalysis_closes_outdated_gait_type_alert(create_assessed_recording, correct_recording):
    create_assessed_recording(days_ago=10)
    recording = create_assessed_recording(gait_type={"label": "propulsive"})
    assert get_open_alert_details(AlertReason.NEW_GAIT_TYPE)
    correct_recording(recording)
    assert get_open_alert_details(AlertReason.NEW_GAIT_TYPE) == []


@pytest.mark.slow
def test_birth_date_change_reanalyzes_child_as_adult(
    create_assessed_recording, clinician_client, patient_url
):
    Patient.objects.update(birth_date=TODAY - timedelta(days=3000))
    recording = create_assessed_recording()
    assert "child" in get_warning_codes(recording)
    clinician_client.patch(f"/api{patient_url}", {"birth_date": "1970-06-01"}, "application/json")
    run_queued_tasks()
    recording.refresh_from_db()
    assert "child" not in get_warning_codes(recording)
    assert recording.assessment.gait_type["probabilities"]


def test_birth_date_change_is_rejected_if_recording_is_earlier(
    clinic, clinician_client, patient_url
):
    RecordingFactory(patient=clinic.patient, walked_at=timezone.now() - timedelta(days=30))
    response = clinician_client.patch(
        f"/api{patient_url}", {"birth_date": TODAY}, "application/json"
    )
    assert response.status_code == 409
    assert Patient.objects.get(pk=clinic.patient.pk).birth_date == clinic.patient.birth_date
