"""Signing in with a password."""

from tests.support.auth import post_sign_in


def test_sign_in_ignores_email_case(client, clinic):
    assert post_sign_in(client, "Patient@Example.org", "password").status_code == 302
    assert client.session["_auth_user_id"] == str(clinic.patient_user.pk)


def test_sign_in_after_repeated_failures_is_rate_limited(client, clinic):
    for _ in range(6):
        post_sign_in(client, "Patient@Example.org", "guess")
    assert "Too many failed" in post_sign_in(client, "Patient@Example.org", "password").text
    credentials = {"email": "patient@example.org", "password": "password"}
    assert client.post("/api/token/", credentials).status_code == 429


def test_sign_in_as_inactive_user_is_refused(client, clinic):
    clinic.patient_user.is_active = False
    clinic.patient_user.save()
    post_sign_in(client, "Patient@Example.org", "password")
    assert "_auth_user_id" not in client.session
