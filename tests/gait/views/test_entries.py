"""Notes, goals, milestones and timed tests."""

from datetime import timedelta

import pytest
from django.utils import timezone

from gait.models import Alert, AlertReason, Goal, Note
from ml.measures.labels import METRIC_QUANTITIES
from tests.factories import RecordingFactory

TODAY = timezone.localdate()
VALID_DATA = {
    "goal": {"measure": "speed_mps", "target": 1.1, "by": TODAY},
    "event": {"kind": "surgery", "day": TODAY + timedelta(days=30)},
    "test": {"kind": "10mwt", "day": TODAY, "seconds": 8, "aid": "none", "pace": "usual"},
}


@pytest.mark.parametrize(
    ("kind", "overrides"),
    [
        ("goal", {"target": -1}),
        ("goal", {"target": 0}),
        ("goal", {"target": "nan"}),
        ("goal", {"measure": "unknown"}),
        ("goal", {"measure": "knee_range_left_deg", "target": -20}),
        ("goal", {"measure": "step_length_left_m", "target": 2}),
        ("goal", {"by": TODAY - timedelta(days=1)}),
        ("goal", {"by": "2999-01-01"}),
        ("event", {"day": "1970-05-31"}),
        ("event", {"day": "9999-12-31"}),
        ("test", {"day": "1970-05-31"}),
        ("test", {"day": TODAY + timedelta(days=1)}),
        ("test", {"seconds": 2}),
        ("test", {"kind": "tug", "seconds": 2}),
    ],
)
def test_create_entry_with_impossible_value_is_rejected(clinician_client, clinic, kind, overrides):
    url = f"{clinic.patient.get_absolute_url()}add/{kind}/"
    assert len(clinician_client.post(url, VALID_DATA[kind] | overrides).context["form"].errors) == 1
    assert clinician_client.post(url, VALID_DATA[kind]).status_code == 302


def test_list_entries_shows_each_kind(clinician_client, clinic):
    patient_url = clinic.patient.get_absolute_url()
    for kind, data in VALID_DATA.items():
        clinician_client.post(f"{patient_url}add/{kind}/", data)
    page = clinician_client.get(f"{patient_url}notes/")
    for kind in VALID_DATA:
        assert f"{patient_url}strike/{kind}/" in page.text


@pytest.mark.slow
def test_goal_accepts_every_reference_value(assessed_recording, clinic):
    reference_ranges = assessed_recording.assessment.usual_ranges
    keys = [quantity.key for quantity in METRIC_QUANTITIES if quantity.key in reference_ranges]
    for key in keys:
        midpoint = (reference_ranges[key]["low"] + reference_ranges[key]["high"]) / 2
        Goal(patient=clinic.patient, measure=key, target=midpoint).clean()
    assert len(keys) > 20


def test_notes_and_alerts_are_paginated(clinician_client, clinic):
    recording = RecordingFactory(patient=clinic.patient)
    foreign_keys = {"patient": clinic.patient, "recording": recording}
    Note.objects.bulk_create(
        Note(author=clinic.clinician, text="A note", **foreign_keys) for _ in range(60)
    )
    Alert.objects.bulk_create(Alert(reason=AlertReason.FALL, **foreign_keys) for _ in range(12))
    Alert.objects.create(reason=AlertReason.REVIEW, **foreign_keys)
    recording_url = recording.get_absolute_url()
    patient_url = clinic.patient.get_absolute_url()

    first_page = clinician_client.get(recording_url).text
    assert first_page.count("A note") == 50
    assert first_page.count("Dealt with") == 10
    assert "?notes=2" in first_page
    assert "?alerts=2" in first_page
    assert clinician_client.get(f"{recording_url}?notes=2").text.count("A note") == 10
    assert clinician_client.get(f"{patient_url}?alerts=2").text.count("Dealt with") == 2
    worklist = clinician_client.get("/")
    assert "Reported a fall (12)" in worklist.text
    assert len(worklist.context["page"][0].open_alerts) == 2
