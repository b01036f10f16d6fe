"""The alerts and walk requests that follow from a series of recordings and its corrections."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Patient
from gait.models import Alert, AlertReason, WalkRequest
from gait.tasks import analysis
from tests.support.queue import run_queued_tasks

pytestmark = pytest.mark.slow


def get_open_reasons():
    """Return the reasons of the open alerts, other than a pending review."""
    alerts = Alert.objects.filter(closed_at=None).exclude(reason=AlertReason.REVIEW)
    return [AlertReason(alert.reason) for alert in alerts]


def exclude_recording(client, recording):
    response = client.post(f"/walks/{recording.pk}/exclude/", {"reason": "Carried a tray"})
    assert response.status_code == 302


def retract_recording(client, recording):
    response = client.post(f"/walks/{recording.pk}/retract/", {"reason": "Mixed up"})
    assert response.status_code == 302


def reanalyze_outdated(client, patient):
    assert client.post(f"/patients/{patient.pk}/rescale/").status_code == 302
    run_queued_tasks()


def test_decline_alert_needs_two_recordings_and_is_raised_once(
    create_assessed_recording, mailoutbox
):
    create_assessed_recording(1.2, days_ago=60)
    create_assessed_recording(0.85, days_ago=40)
    assert get_open_reasons() == []
    create_assessed_recording(0.8, days_ago=20)
    assert get_open_reasons() == [AlertReason.DECLINE]
    assert Alert.objects.get(reason=AlertReason.DECLINE).detail == "Speed from 1.20 to 0.80 m/s"
    subjects = [mail.subject for mail in mailoutbox if mail.to == ["clinician@example.org"]]
    assert ["attention" in subject for subject in subjects] == [False, False, True]
    create_assessed_recording(0.82)
    assert get_open_reasons() == [AlertReason.DECLINE]


def test_decline_alert_ignores_other_series_and_excluded_recordings(
    create_assessed_recording, clinician_client
):
    create_assessed_recording(1.2, days_ago=60)
    create_assessed_recording(0.8, days_ago=50, medication="off")
    exclude_recording(clinician_client, create_assessed_recording(0.8, days_ago=40))
    create_assessed_recording(0.8, days_ago=30, pace="slow")
    create_assessed_recording(0.8)
    assert get_open_reasons() == []


def test_decline_alert_after_reanalysis_is_neither_lost_nor_repeated(
    create_assessed_recording, clinician_client, clinic, monkeypatch
):
    speeds_mps = [1.2, 0.85, 0.8, 0.82]
    for days_ago, speed_mps in zip((30, 20, 10, 0), speeds_mps, strict=True):
        create_assessed_recording(speed_mps, days_ago=days_ago)
    # The fixture injected these speeds, so the two re-analyses (newest first) must inject them too.
    injected_speeds_mps = iter(speeds_mps[::-1] * 2)
    analyze_tracks = analysis.analyze_tracks

    def analyze_with_injected_speed(*args, **kwargs):
        result = analyze_tracks(*args, **kwargs)
        speed = result.measures["speed_mps"]
        injected_speed = speed.scale(next(injected_speeds_mps) / speed.value)
        return replace(result, measures=result.measures | {"speed_mps": injected_speed})

    monkeypatch.setattr(analysis, "analyze_tracks", analyze_with_injected_speed)
    Patient.objects.update(height_cm=171)
    reanalyze_outdated(clinician_client, clinic.patient)
    assert get_open_reasons() == [AlertReason.DECLINE]
    Alert.objects.update(closed_at=timezone.now())
    Patient.objects.update(height_cm=172)
    reanalyze_outdated(clinician_client, clinic.patient)
    assert get_open_reasons() == []
    assert next(injected_speeds_mps, None) is None


def test_decline_alert_follows_retraction_exclusion_and_import(
    create_assessed_recording, clinician_client
):
    create_assessed_recording(1.2, days_ago=4)
    slow_recording = create_assessed_recording(0.8, days_ago=3)
    misfiled_recording = create_assessed_recording(1.25, days_ago=2)
    create_assessed_recording(0.8, days_ago=1)
    assert get_open_reasons() == []
    retract_recording(clinician_client, misfiled_recording)
    assert get_open_reasons() == [AlertReason.DECLINE]
    exclude_recording(clinician_client, slow_recording)
    assert get_open_reasons() == []
    create_assessed_recording(0.8, days_ago=2.5, is_import=True, dated_by="typed")
    assert get_open_reasons() == [AlertReason.DECLINE]


def test_decline_alert_returns_when_recording_is_included_again(
    create_assessed_recording, clinician_client
):
    create_assessed_recording(1.2, days_ago=3)
    create_assessed_recording(0.8, days_ago=2)
    latest = create_assessed_recording(0.8, days_ago=1)
    exclude_recording(clinician_client, latest)
    assert get_open_reasons() == []
    clinician_client.post(f"/walks/{latest.pk}/mark/", {"as": "included"})
    assert get_open_reasons() == [AlertReason.DECLINE]


def test_walk_request_reopens_only_when_retake_is_excluded_too(
    create_assessed_recording, clinician_client, clinic
):
    WalkRequest.objects.create(patient=clinic.patient)
    first = create_assessed_recording()
    retake = create_assessed_recording()
    exclude_recording(clinician_client, first)
    assert not WalkRequest.objects.exists()
    exclude_recording(clinician_client, retake)
    assert WalkRequest.objects.exists()


@pytest.mark.parametrize("every_days", [0, 28])
def test_walk_request_after_retraction_keeps_due_date(
    create_assessed_recording, clinician_client, clinic, every_days
):
    due_on = timezone.localdate() - timedelta(days=5)
    WalkRequest.objects.create(patient=clinic.patient, due_on=due_on, every_days=every_days)
    retract_recording(clinician_client, create_assessed_recording())
    assert WalkRequest.objects.get().due_on == due_on


def test_support_alert_needs_more_support_than_any_earlier_recording(create_assessed_recording):
    create_assessed_recording(days_ago=30, aid="stick")
    create_assessed_recording(days_ago=20, aid="none")
    create_assessed_recording(days_ago=10, aid="stick")
    assert get_open_reasons() == []
    create_assessed_recording(aid="frame")
    assert get_open_reasons() == [AlertReason.INCREASED_SUPPORT]


def test_new_gait_type_alert_is_raised_once(create_assessed_recording):
    create_assessed_recording(days_ago=20)
    for days_ago in (10, 0):
        create_assessed_recording(days_ago=days_ago, gait_type={"label": "propulsive"})
    assert get_open_reasons() == [AlertReason.NEW_GAIT_TYPE]


def test_height_correction_raises_no_decline_alert(
    create_assessed_recording, clinician_client, clinic
):
    first = create_assessed_recording(1.2, days_ago=30)
    clinic.patient.height_cm = 120
    clinic.patient.save()
    for days_ago in (10, 0):
        create_assessed_recording(1.2 * 120 / 170, days_ago=days_ago)
    assert get_open_reasons() == []
    overview = clinician_client.get(clinic.patient.get_absolute_url())
    assert "One walk was analysed with another height" in overview.text
    reanalyze_outdated(clinician_client, clinic.patient)
    assert [version.subject["height_cm"] for version in first.assessments.all()] == [120, 170]


def test_set_baseline_restarts_comparison(create_assessed_recording, clinician_client, clinic):
    create_assessed_recording(1.2, days_ago=30)
    second = create_assessed_recording(0.8, days_ago=20)
    create_assessed_recording(0.8)

    def get_overall_change():
        url = f"/api/patients/{clinic.patient.pk}/trends/?measure=speed_mps"
        return clinician_client.get(url).json()["trends"][0]["overall"]

    change = get_overall_change()
    assert (change["level"], change["way"]) == ("important", "worse")
    clinician_client.post(f"/walks/{second.pk}/mark/", {"as": "baseline"})
    change = get_overall_change()
    assert (change["level"], change["reference"]) == ("none", 0.8)
