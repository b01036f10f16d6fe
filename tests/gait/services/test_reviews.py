"""Validation of a review, and what releasing it discloses."""

import pytest

from gait.models import Review

pytestmark = pytest.mark.slow


def test_sign_review_rejects_normal_gait_with_side(
    assessed_recording, sign_review, clinician_client
):
    assert "no affected side" in sign_review(assessed_recording, "normal", side="left").text
    url = f"/api/assessments/{assessed_recording.assessment_id}/review/"
    assert clinician_client.post(url, {"gait_type": "normal", "side": "left"}).status_code == 400
    assert not Review.objects.exists()


def test_findings_are_visible_to_household_only_after_release(
    assessed_recording, sign_review, patient_client, carer_client
):
    message = "Slow for their age"
    assessed_recording.assessments.update(findings=[{"code": "slow", "message": message}])
    for form_fields, is_visible in (({}, False), ({"release": "on", "amends": "True"}, True)):
        sign_review(assessed_recording, "other", **form_fields)
        for client in (patient_client, carer_client):
            response = client.get(assessed_recording.get_absolute_url())
            assert response.status_code == 200
            assert (message in response.text) == is_visible
