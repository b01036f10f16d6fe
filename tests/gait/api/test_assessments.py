import pytest

from tests.factories import AssessmentFactory
from tests.support.queue import run_queued_tasks


@pytest.fixture
def post_json(clinician_client):
    """Return a function that posts to an API path as the clinician and returns the status code."""

    def post_json(path, **data):
        return clinician_client.post(f"/api/{path}/", data, "application/json").status_code

    return post_json


def test_review_is_visible_to_patient_from_release_until_retraction(
    post_json, clinic, patient_client
):
    assessment = AssessmentFactory(recording__patient=clinic.patient)
    path = f"assessments/{assessment.pk}"
    assert post_json(f"{path}/release") == 409
    assert post_json(f"{path}/review", gait_type="odd") == 400
    assert post_json(f"{path}/review", gait_type="other") == 201
    assert post_json(f"{path}/review", gait_type="other") == 409
    assert patient_client.get("/api/assessments/?signed=true").json()["count"] == 0
    assert post_json(f"{path}/release") == 204
    assert patient_client.get("/api/reviews/?gait_type=other").json()["count"] == 1
    retraction_path = f"recordings/{assessment.recording_id}/retraction"
    assert post_json(retraction_path, reason="Another patient") == 200
    assert patient_client.get("/api/reviews/").json()["count"] == 0


def test_exclusion_is_visible_to_patient(post_json, clinic, patient_client):
    path = f"recordings/{AssessmentFactory(recording__patient=clinic.patient).recording_id}"
    assert post_json(f"{path}/exclusion", reason="Bad light") == 200
    assert patient_client.get(f"/api/{path}/").json()["is_excluded"]


@pytest.mark.slow
def test_reanalysis_of_signed_recording_creates_newest_version(
    post_json, assessed_recording, sign_review, clinician_client, patient_client
):
    sign_review(assessed_recording, "other", release="on")
    path = f"recordings/{assessed_recording.pk}/reanalysis"
    assert post_json(path, height_cm="nan") == 400
    assert post_json(path, height_cm=171) == 202
    assert post_json(path, height_cm=171) == 409
    run_queued_tasks()
    page = clinician_client.get("/api/assessments/?newest=true&page_size=1").json()
    assert page["count"] == 1
    assert page["results"][0]["version"] == 2

    # A retraction also hides the released earlier version.
    assert patient_client.get("/api/reviews/").json()["count"] == 1
    retraction_path = f"recordings/{assessed_recording.pk}/retraction"
    assert post_json(retraction_path, reason="Another patient") == 200
    assert patient_client.get("/api/reviews/").json()["count"] == 0
