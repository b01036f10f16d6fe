import pytest

pytestmark = pytest.mark.slow


def update_prediction(recording, **stored_fields):
    recording.assessment.gait_type |= stored_fields
    recording.assessment.save()


def get_page(client, recording):
    return client.get(recording.get_absolute_url()).text


def get_api_assessment(client, recording):
    return client.get(f"/api/recordings/{recording.pk}/").json()["assessment"]


def test_explanation_is_in_page_and_api(clinician_client, assessed_recording):
    page = get_page(clinician_client, assessed_recording)
    assert "Evidence: real people" in page
    assert "typical normal" in page
    assert "Lower legs" in page
    assert "Stride length: <b>as usual" in page
    assessment = get_api_assessment(clinician_client, assessed_recording)
    assert sum(assessment["explanation"]["attention"].values()) == pytest.approx(1, abs=0.01)
    assert set(assessment["gait_type"]["contributions"]) == {"sei", "measures", "curves"}
    assert clinician_client.get("/model/typical.png").content.startswith(b"\x89PNG")


def test_simulated_gait_type_names_condition_only_after_review(
    clinician_client, assessed_recording, sign_review
):
    update_prediction(assessed_recording, label="spastic", evidence="simulated", side="left")
    page = get_page(clinician_client, assessed_recording)
    assert "Spastic pattern, left" in page
    review_form = page.partition('class="review"')[2].partition("</form>")[0]
    assert review_form
    assert " checked" not in review_form
    assert "a stroke" not in page
    assert get_api_assessment(clinician_client, assessed_recording)["condition"] is None

    sign_review(assessed_recording, "spastic", side="left")
    page = get_page(clinician_client, assessed_recording)
    assert "a stroke" in page
    assert "Evidence: simulated only" in page
    assert "a stroke" in get_api_assessment(clinician_client, assessed_recording)["condition"]


def test_out_of_distribution_prediction_hides_probabilities(clinician_client, assessed_recording):
    update_prediction(assessed_recording, label="uncertain", evidence=None, doubt="unfamiliar")
    page = get_page(clinician_client, assessed_recording)
    assert "unlike every walk" in page
    assert "<dt>Propulsive" not in page
