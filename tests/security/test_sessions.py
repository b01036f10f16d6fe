"""Session timeouts, and the events that end sessions and API tokens."""

import time

import pytest
from django.test import Client
from knox.models import AuthToken


@pytest.fixture
def advance_clock(monkeypatch):
    def advance_clock(minutes):
        now_s = time.time() + 60 * minutes
        monkeypatch.setattr(time, "time", lambda: now_s)

    return advance_clock


def is_signed_in(client, **headers):
    return client.get("/api/patients/", headers=headers).status_code == 200


def test_session_when_idle_times_out_despite_polling(
    clinician_client, patient_client, advance_clock
):
    advance_clock(minutes=29)
    assert is_signed_in(clinician_client, hx_request="true")
    advance_clock(minutes=2)
    assert (is_signed_in(clinician_client), is_signed_in(patient_client)) == (False, True)
    advance_clock(minutes=61)
    assert not is_signed_in(patient_client)


def test_session_when_active_times_out_after_twelve_hours(clinician_client, advance_clock):
    for _ in range(28):
        advance_clock(minutes=25)
        assert is_signed_in(clinician_client)
    advance_clock(minutes=25)
    assert not is_signed_in(clinician_client)


def test_session_list_shows_and_ends_other_sessions(clinic, clinician_client):
    other_client = Client(headers={"User-Agent": "<b>Other phone"})
    other_client.force_login(clinic.clinician)
    assert is_signed_in(other_client)
    assert "&lt;b&gt;Other phone" in clinician_client.get("/accounts/sessions/").text
    clinician_client.post("/accounts/sessions/")
    assert (is_signed_in(clinician_client), is_signed_in(other_client)) == (True, False)


def test_session_key_is_invalidated_by_sign_in_and_sign_out(client, clinic):
    anonymous_key = client.session.session_key
    client.post("/accounts/login/", {"login": clinic.patient_user.email, "password": "password"})
    assert is_signed_in(client)
    signed_in_key = client.session.session_key
    client.post("/accounts/logout/")
    for key in (anonymous_key, signed_in_key):
        client.cookies["sessionid"] = key
        assert not is_signed_in(client)


@pytest.mark.parametrize("action", ["deactivate_selected", "sign_out_selected"])
def test_admin_action_ends_sessions_and_tokens_permanently(
    client, clinic, clinician_client, action
):
    headers = {"Authorization": f"Token {AuthToken.objects.create(clinic.clinician)[1]}"}
    assert (is_signed_in(clinician_client), is_signed_in(Client(), **headers)) == (True, True)
    client.force_login(clinic.admin)
    client.post(
        "/admin/accounts/user/", {"action": action, "_selected_action": clinic.clinician.pk}
    )
    clinic.clinician.save()  # The stale instance makes the user active again.
    assert (is_signed_in(clinician_client), is_signed_in(Client(), **headers)) == (False, False)


def test_create_token_without_recent_sign_in_requires_reauthentication(
    clinician_client, advance_clock
):
    advance_clock(minutes=6)
    assert "reauthenticate" in clinician_client.post("/accounts/tokens/", {"days": 1})["Location"]
    assert not AuthToken.objects.exists()


@pytest.mark.parametrize("password", ["short pw", "password123", "GaitPortal2027"])
def test_change_password_with_weak_password_is_refused(patient_client, clinic, password):
    data = {"oldpassword": "password", "password1": password, "password2": password}
    assert patient_client.post("/accounts/password/", data).context["form"].errors


def test_change_password_ends_other_sessions_and_tokens(clinic, patient_client):
    other_client = Client()
    other_client.force_login(clinic.patient_user)
    AuthToken.objects.create(clinic.patient_user)
    data = dict.fromkeys(("password1", "password2"), "é" * 100)
    patient_client.post("/accounts/password/", {"oldpassword": "password", **data})
    assert (is_signed_in(patient_client), is_signed_in(other_client)) == (True, False)
    assert not AuthToken.objects.exists()
