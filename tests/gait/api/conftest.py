import pytest
from allauth.mfa.totp.internal.auth import TOTP
from django.test import Client

from tests.factories import PASSWORD
from tests.support.auth import TOTP_SECRET, generate_totp_code


@pytest.fixture
def token_client(clinic):
    """Return a client that authenticates with the clinician's API token and has no session."""
    TOTP.activate(clinic.clinician, TOTP_SECRET)
    credentials = {
        "email": clinic.clinician.email,
        "password": PASSWORD,
        "code": generate_totp_code(),
    }
    token = Client().post("/api/token/", credentials).json()["token"]
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Token {token}"})
