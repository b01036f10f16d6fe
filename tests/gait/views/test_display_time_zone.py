"""The time zone in which a recording's date and time are displayed."""

from datetime import UTC, datetime

import pytest


@pytest.mark.slow
def test_recording_time_uses_browser_time_zone_unless_preference_is_set(
    create_assessed_recording, patient_client
):
    recording = create_assessed_recording(walked_at=datetime(2026, 7, 1, 23, 30, tzinfo=UTC))
    url = recording.get_absolute_url()
    patient_client.cookies["zone"] = "../nonsense"
    assert "1 July 2026" in patient_client.get(url).text
    patient_client.cookies["zone"] = "Europe/Lisbon"
    assert "2 July 2026" in patient_client.get(url).text
    patient_client.post("/accounts/preferences/", {"time_zone": "America/New_York"})
    assert "19:30" in patient_client.get(url).text
