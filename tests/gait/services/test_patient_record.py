"""Entries in a patient's record, and their effect on the trend charts."""

import pytest
from django.utils import timezone


@pytest.mark.slow
def test_entries_appear_in_charts_until_deleted(
    assessed_recording, clinician_client, patient_client, clinic, patient_url
):
    today = timezone.localdate()
    goal_url = f"{patient_url}add/goal/"
    response = clinician_client.post(goal_url, {"measure": "stride_length_m", "target": 120})
    assert "too large" in response.text
    for target in (1.4, 1.5):
        goal_form = {"measure": "speed_mps", "target": target, "words": "<b>Shops"}
        clinician_client.post(goal_url, goal_form)
    milestone_form = {"kind": "surgery", "day": today, "text": "Left hip"}
    clinician_client.post(f"{patient_url}add/event/", milestone_form)
    test_form = {"kind": "10mwt_6", "day": today, "seconds": 8, "aid": "none", "pace": "usual"}
    clinician_client.post(f"{patient_url}add/test/", test_form)

    response = clinician_client.get(patient_url)
    chart = response.context["cards"][0].chart
    assert len(chart.event_markers) == 1
    assert chart.horizontal_lines["goal"] < chart.horizontal_lines["baseline"]
    for expected_text in ("goal 1.50 m/s", "Left hip", "0.75"):
        assert expected_text in response.text
    assert "&lt;b&gt;Shops" in patient_client.get(patient_url).text

    clinician_client.post(f"{patient_url}strike/event/{clinic.patient.milestones.get().pk}/")
    assert "Left hip" not in clinician_client.get(patient_url).text
