from tests.support.queue import run_queued_tasks

PATIENT_DETAILS = {
    "name": "Zoë Test",
    "birth_date": "1950-02-28",
    "sex": "female",
    "height_cm": 160,
    "record_number": "N-7",
}


def test_create_patient_rejects_duplicate_record_number(token_client):
    details = PATIENT_DETAILS | {"record_number": "r-1"}
    response = token_client.post("/api/patients/", details, "application/json")
    assert response.status_code == 400
    assert "Another patient" in response.text


def test_create_patient_rejects_other_care_team(token_client, clinic):
    details = PATIENT_DETAILS | {"care_team": clinic.other_patient.care_team_id}
    response = token_client.post("/api/patients/", details, "application/json")
    assert response.status_code == 400
    assert response.json() == {"care_team": ["Choose one of your own teams."]}


def test_created_patient_is_invited_updatable_and_searchable(token_client, mailoutbox):
    details = PATIENT_DETAILS | {"email": "z@example.org"}
    created = token_client.post("/api/patients/", details, "application/json").json()
    updated = token_client.patch(
        f"/api/patients/{created['id']}/", {"films_at_home": True}, "application/json"
    ).json()
    assert updated == created | {"films_at_home": True}
    assert token_client.post("/api/patients/search/", {"q": "zoe"}).json()["results"] == [updated]
    run_queued_tasks()
    assert [mail.to for mail in mailoutbox] == [["z@example.org"]]
