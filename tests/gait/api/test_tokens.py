from django.test import Client


def test_revoked_token_gets_401(token_client):
    assert token_client.delete("/api/token/").status_code == 204
    assert token_client.get("/api/patients/").status_code == 401


def test_token_request_with_wrong_password_gets_401(client, clinic):
    credentials = {"email": clinic.clinician.email, "password": "guess"}
    assert client.post("/api/token/", credentials).status_code == 401


def test_token_from_account_page_works_until_revoked(clinician_client):
    context = clinician_client.post("/accounts/tokens/", {"days": 30}).context
    api_client = Client(headers={"Authorization": f"Token {context['secret']}"})
    assert api_client.get("/api/patients/").json()["count"] == 1
    assert context["secret"] not in clinician_client.get("/accounts/tokens/").text
    clinician_client.post(f"/accounts/tokens/{context['tokens'][0].token_key}/revoke/")
    assert api_client.get("/api/patients/").status_code == 401


def test_token_authentication_activates_user_time_zone(token_client, clinic, submit_video):
    clinic.clinician.time_zone = "Asia/Tokyo"
    clinic.clinician.save()
    response = token_client.get(f"/api/recordings/{submit_video(b'x').pk}/")
    assert response.json()["walked_at"].endswith("+09:00")
