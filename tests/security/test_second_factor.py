"""Enrollment, verification, reset and storage of the second factor."""

import json
import re
import time
from functools import partial

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, format_hotp_value, hotp_value
from django.core.cache import cache
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test import Client

from accounts.models import AuditEvent, User
from tests.support.auth import TOTP_SECRET, generate_totp_code, post_sign_in
from tests.support.queue import run_queued_tasks
from tests.support.text import extract_link
from tests.support.threads import run_concurrently

ENROLL_URL = "/accounts/second-factor/totp/activate/"
CHALLENGE_URL = "/accounts/second-factor/authenticate/"


def sign_in_with_password(user, password="password"):
    client = Client()
    post_sign_in(client, user.email, password)
    return client


def generate_code(secret, time_s):
    return format_hotp_value(hotp_value(secret, int(time_s) // 30))


def request_token(user, code):
    credentials = {"email": user.email, "password": "password", "code": code}
    return Client().post("/api/token/", credentials)


def get_final_path(client, url):
    """Return the path at which a GET of `url` ends, after redirects."""
    return client.get(url, follow=True).request["PATH_INFO"]


@pytest.mark.parametrize(("role", "home_url"), [("clinician", "/patients/"), ("admin", "/admin/")])
def test_staff_without_second_factor_are_sent_to_enrollment(clinic, role, home_url):
    client = sign_in_with_password(getattr(clinic, role))
    assert {get_final_path(client, url) for url in (home_url, "/accounts/tokens/")} == {ENROLL_URL}
    assert client.get("/api/patients/").status_code == 403


@pytest.mark.parametrize("use_recovery_code", [False, True])
def test_second_factor_once_enrolled_is_required_at_sign_in(
    clinic, use_recovery_code, django_capture_on_commit_callbacks, mailoutbox
):
    enrolling_client = sign_in_with_password(clinic.clinician)
    unverified_client = sign_in_with_password(clinic.clinician)
    secret = enrolling_client.get(ENROLL_URL).context["form"].secret
    with django_capture_on_commit_callbacks(execute=True):
        response = enrolling_client.post(ENROLL_URL, {"code": generate_totp_code(secret)})
    # The signal is sent on commit, which in this test happens after the session was saved.
    response.wsgi_request.session.save()
    codes = re.findall(r"<code>(\d+)</code>", enrolling_client.get(response["Location"]).text)
    assert len(codes) == 10
    assert get_final_path(enrolling_client, "/patients/") == "/patients/"
    assert "<code>" not in enrolling_client.get(response["Location"]).text
    assert get_final_path(unverified_client, "/patients/") == "/accounts/login/"
    run_queued_tasks()
    assert "has changed" in mailoutbox[0].subject

    code = codes[0] if use_recovery_code else generate_code(secret, time.time() + 30)
    for expected_path in ("/patients/", CHALLENGE_URL):
        client = sign_in_with_password(clinic.clinician)
        client.post(CHALLENGE_URL, {"code": code})
        assert get_final_path(client, "/patients/") == expected_path, (
            "A code must be accepted exactly once."
        )


def test_challenge_after_repeated_failures_is_rate_limited_and_audited(clinic):
    TOTP.activate(clinic.clinician, TOTP_SECRET)
    client = sign_in_with_password(clinic.clinician)
    for _ in range(6):
        client.post(CHALLENGE_URL, {"code": "x"})
    assert "Too many" in client.post(CHALLENGE_URL, {"code": generate_totp_code()}).text
    assert AuditEvent.objects.filter(action="sign_in_failed", actor=clinic.clinician.pk)


def test_token_request_requires_second_factor(client, clinic):
    def get_status(**code):
        credentials = {"email": clinic.clinician.email, "password": "password", **code}
        return client.post("/api/token/", credentials).status_code

    assert get_status() == 403
    TOTP.activate(clinic.clinician, TOTP_SECRET)
    code = generate_totp_code()
    assert get_status() == 401
    assert get_status(code="1") == 401
    assert get_status(code=code) == 201
    assert get_status(code=code) == 401


def test_password_reset_does_not_bypass_second_factor(client, clinic, mailoutbox):
    TOTP.activate(clinic.clinician, TOTP_SECRET)
    client.post("/accounts/reset/", {"email": clinic.clinician.email})
    run_queued_tasks()
    form_url = client.get(extract_link(mailoutbox[0].body)).headers["Location"]
    client.post(form_url, dict.fromkeys(("new_password1", "new_password2"), "a long walk home"))
    assert get_final_path(client, "/patients/") == "/accounts/login/"
    assert (
        get_final_path(sign_in_with_password(clinic.clinician, "a long walk home"), CHALLENGE_URL)
        == CHALLENGE_URL
    )


def test_second_factor_reset_by_admin_or_command_requires_enrollment(
    client, clinic, clinician_client
):
    assert get_final_path(clinician_client, "/") == "/"
    client.force_login(clinic.admin)
    data = {"action": "reset_second_factors", "_selected_action": clinic.clinician.pk}
    client.post("/admin/accounts/user/", data)
    call_command("reset_second_factor", clinic.admin.email)
    assert get_final_path(clinician_client, "/") == "/accounts/login/"
    assert {
        get_final_path(sign_in_with_password(user), "/")
        for user in (clinic.clinician, clinic.admin)
    } == {ENROLL_URL}
    assert AuditEvent.objects.filter(what__contains="reset").count() == 2


def test_second_factor_in_demo_is_not_required(clinic, settings):
    settings.DEMO = True
    assert get_final_path(sign_in_with_password(clinic.clinician), "/patients/") == "/patients/"


@pytest.mark.parametrize(("offset_s", "status"), [(-31, 401), (-30, 201), (59, 201), (60, 401)])
def test_totp_code_is_valid_in_adjacent_periods(clinic, monkeypatch, offset_s, status):
    TOTP.activate(clinic.clinician, TOTP_SECRET)
    period_start_s = time.time() // 30 * 30
    monkeypatch.setattr(time, "time", lambda: period_start_s + offset_s)
    code = generate_code(TOTP_SECRET, period_start_s)
    assert request_token(clinic.clinician, code).status_code == status


def test_totp_code_once_used_is_refused_for_its_whole_validity(clinic, monkeypatch):
    TOTP.activate(clinic.clinician, TOTP_SECRET)
    period_start_s = time.time() // 30 * 30
    code = generate_code(TOTP_SECRET, period_start_s)
    statuses = []
    for offset_s in (-30, 1, 31, 59.9):
        monkeypatch.setattr(time, "time", lambda now_s=period_start_s + offset_s: now_s)
        statuses.append(request_token(clinic.clinician, code).status_code)
    assert statuses == [201, 401, 401, 401]


@pytest.mark.slow
def test_totp_code_used_for_enrollment_is_refused(committed_db, clinic):
    client = sign_in_with_password(clinic.clinician)
    code = generate_totp_code(client.get(ENROLL_URL).context["form"].secret)
    assert client.post(ENROLL_URL, {"code": code}).status_code == 302
    assert request_token(clinic.clinician, code).status_code == 401


@pytest.mark.parametrize("use_recovery_code", [False, True])
@pytest.mark.slow
def test_code_sent_concurrently_works_once(committed_db, clinic, use_recovery_code):
    TOTP.activate(clinic.clinician, TOTP_SECRET)
    recovery_codes = RecoveryCodes.activate(clinic.clinician).get_unused_codes()
    code = recovery_codes[0] if use_recovery_code else generate_totp_code()
    responses = run_concurrently(*[partial(request_token, clinic.clinician, code)] * 4)
    assert sorted(response.status_code for response in responses) == [201, 401, 401, 401]


def test_lockout_survives_many_other_cache_entries(clinic):
    TOTP.activate(clinic.clinician, TOTP_SECRET)
    client = sign_in_with_password(clinic.clinician)
    for _ in range(6):
        client.post(CHALLENGE_URL, {"code": "x"})
    cache.set_many({f"other-{index}": 1 for index in range(400)})
    assert "Too many" in client.post(CHALLENGE_URL, {"code": generate_totp_code()}).text


def test_seeds_are_stored_encrypted(clinic, monkeypatch):
    monkeypatch.setattr(RecoveryCodes, "generate_seed", lambda: "0123456789abcdef")
    TOTP.activate(clinic.clinician, TOTP_SECRET)
    RecoveryCodes.activate(clinic.clinician)
    assert Authenticator.objects.count() == 2
    stored_data = json.dumps(list(Authenticator.objects.values_list("data")))
    assert TOTP_SECRET not in stored_data
    assert "0123456789abcdef" not in stored_data


@pytest.mark.slow
def test_migration_encrypts_plaintext_seeds(committed_db, clinic):
    MigrationExecutor(connection).migrate([("accounts", "0008_team_approval")])
    authenticators = clinic.clinician.authenticator_set
    authenticators.create(type="totp", data={"secret": TOTP_SECRET})
    authenticators.create(type="recovery_codes", data={"seed": "ab" * 40, "used_mask": 1})
    User.objects.filter(pk=clinic.patient_user.pk).update(is_active=False)
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())

    stored_data = json.dumps(list(authenticators.values_list("data")))
    assert TOTP_SECRET not in stored_data
    assert "ab" * 40 not in stored_data
    # The first two recovery codes that 0.4.0 derives from this seed. The first is used.
    codes = (generate_totp_code(), "30590342", "17884826")
    assert [request_token(clinic.clinician, code).status_code for code in codes] == [201, 401, 201]
    assert User.objects.get(password_links_revoked_at__isnull=False) == clinic.patient_user


def test_changed_secret_key_is_explained_and_recoverable(clinic, settings):
    TOTP.activate(clinic.clinician, TOTP_SECRET)
    settings.SECRET_KEY = "another key"
    TOTP.activate(clinic.admin, TOTP_SECRET)
    page = sign_in_with_password(clinic.clinician).post(
        CHALLENGE_URL, {"code": generate_totp_code()}
    )
    assert "secret key has changed" in page.text
    assert (
        "secret key has changed"
        in request_token(clinic.clinician, generate_totp_code()).json()["detail"]
    )
    call_command("reset_second_factor", "--undecryptable")
    assert get_final_path(sign_in_with_password(clinic.clinician), "/") == ENROLL_URL
    assert Authenticator.objects.get().user == clinic.admin
