import pytest

from tests.support.text import extract_pdf_text


@pytest.mark.slow
def test_progress_report_shows_change_and_only_signed_types(
    create_assessed_recording, sign_review, clinician_client, clinic
):
    url = f"/api/patients/{clinic.patient.pk}/pdf/"
    assert "No walk has been measured" in extract_pdf_text(clinician_client.get(url).content)
    sign_review(create_assessed_recording(1.2, days_ago=60), "other")
    for days_ago in (30, 0):
        create_assessed_recording(0.8, days_ago=days_ago, gait_type={"label": "propulsive"})
    text = extract_pdf_text(clinician_client.get(url).content)
    assert "Speed (m/s) 1.20 0.80 0.28 Confirmed worse, important" in text
    assert "Other" in text
    assert "Propulsive" not in text
