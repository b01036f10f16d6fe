import pytest

from ml.classifier.model_card import load_model_card


@pytest.mark.parametrize("url", ["/model/", "/api/model/"])
def test_model_card_is_hidden_from_patient(patient_client, url):
    assert patient_client.get(url).status_code == 404


def test_model_card_shows_evaluation_in_api_and_page(clinician_client):
    card = load_model_card()
    assert clinician_client.get("/api/model/").json() == card
    page = clinician_client.get("/model/").text
    steppage = card["evidence"]["steppage"]
    assert f"{steppage['count']} of {steppage['walks']}" in page
    assert f"{steppage['low']}\N{EN DASH}{steppage['high']}%" in page
    assert f"{card['reliability']['error']} points" in page
    assert "Simulated only" in page
    assert "CC BY 4.0" in page
