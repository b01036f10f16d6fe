"""Sign test users in."""

import time

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.test import Client

from tests.factories import PASSWORD

TOTP_SECRET = "A" * 32
_TOTP_PERIOD_S = 30
_MIN_CODE_VALIDITY_S = 3


def generate_totp_code(secret=TOTP_SECRET):
    """Return the current code for `secret`, or wait for the next if this one is about to expire."""
    remaining_s = _TOTP_PERIOD_S - time.time() % _TOTP_PERIOD_S
    if remaining_s < _MIN_CODE_VALIDITY_S:
        time.sleep(remaining_s)
    return format_hotp_value(hotp_value(secret, int(time.time()) // _TOTP_PERIOD_S))


def create_signed_in_client(user):
    client = Client()
    client.force_login(user)
    # A session's first request creates its UserSession row, which would skew query counts.
    client.get("/guide/")
    return client


def post_sign_in(client, email, password=PASSWORD):
    """Submit the sign-in form, and return the response."""
    return client.post("/accounts/login/", {"login": email, "password": password})
