"""Signing, amending and re-analyzing through the pages."""

import pytest
from django.db import IntegrityError, transaction

from accounts.models import Patient
from gait.models import Assessment, Recording, Review
from tests.factories import ReviewFactory
from tests.support.queue import run_queued_tasks


def test_database_rejects_update_of_signed_assessment_or_review(db):
    ReviewFactory()
    with pytest.raises(IntegrityError, match="never changes"), transaction.atomic():
        Review.objects.update(comment="x")
    with pytest.raises(IntegrityError, match="never changes"), transaction.atomic():
        Assessment.objects.update(findings=[{"code": "x", "message": "x"}])


@pytest.mark.slow
def test_second_signature_conflicts_and_keeps_comment(assessed_recording, sign_review):
    sign_review(assessed_recording, comment="First")
    response = sign_review(assessed_recording, comment="My long comment")
    assert response.status_code == 409
    assert "My long comment" in response.text
    sign_review(assessed_recording, amends="True")
    assert sign_review(assessed_recording, amends="True").status_code == 409
    assert Review.objects.count() == 2


@pytest.mark.slow
def test_stale_version_is_neither_released_nor_sent(
    assessed_recording, sign_review, clinician_client
):
    sign_review(assessed_recording, "other")
    sign_review(assessed_recording, "propulsive", amends="True")
    url = assessed_recording.get_absolute_url()
    clinician_client.post(f"{url}mark/", {"as": "released", "version": 1})
    assert not Recording.objects.get().released
    assert "has changed" in clinician_client.get(f"{url}send/?version=1", follow=True).text


@pytest.mark.slow
def test_reanalysis_keeps_signed_label_in_form_and_trends(
    assessed_recording, sign_review, clinician_client, clinic
):
    sign_review(assessed_recording, "other", comment="A painful knee")
    clinician_client.post(f"/api/recordings/{assessed_recording.pk}/reanalysis/")
    run_queued_tasks()
    form = clinician_client.get(assessed_recording.get_absolute_url()).context["review_form"]
    assert form["gait_type"].value() == "other"
    assert form["comment"].value() == "A painful knee"
    trends = clinician_client.get(f"/api/patients/{clinic.patient.pk}/trends/").json()
    assert [row["gait_type"] for row in trends["gait_types"]] == ["other"]


@pytest.mark.slow
def test_reanalysis_preserves_signed_version(
    assessed_recording, sign_review, clinician_client, patient_client
):
    sign_review(assessed_recording, release="on")
    signed_url = f"/api/assessments/{assessed_recording.assessment_id}/"
    expected_response = clinician_client.get(signed_url).json()
    Patient.objects.update(height_cm=187)
    corrections = {"walked_on": assessed_recording.walked_at.date(), "aid": "stick"}
    clinician_client.post(f"/walks/{assessed_recording.pk}/correct/", corrections)
    assert sign_review(assessed_recording, amends="True").status_code == 409
    run_queued_tasks()

    new, old = assessed_recording.assessments.all()
    assert clinician_client.get(f"/api/assessments/{old.pk}/").json() == expected_response
    expected_speed_mps = 1.1 * old.measures["speed_mps"]["value"]
    assert new.measures["speed_mps"]["value"] == pytest.approx(expected_speed_mps, abs=0.01)
    assert new.conditions["aid"] == "stick"
    assert new.signed_review is None
    assert new.walked_at == old.walked_at
    assert "Awaiting review" in clinician_client.get("/").text.partition("worklist")[2]
    assert "measured again since" in patient_client.get(assessed_recording.get_absolute_url()).text
    comparison = clinician_client.get(f"/compare/?walk={old.pk}&walk={new.pk}")
    assert "versions of one walk" in comparison.text
