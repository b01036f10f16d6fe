"""Fixtures for the tests of the accounts app."""

import pytest

from tests.factories import UserFactory
from tests.support.auth import create_signed_in_client


@pytest.fixture
def admin_client(clinic):
    return create_signed_in_client(clinic.admin)


@pytest.fixture
def team(clinic):
    """Return the care team of `clinic.clinician` and `clinic.patient`."""
    return clinic.patient.care_team


@pytest.fixture
def candidate(clinic):
    """Return a clinician who is in no care team."""
    return UserFactory(email="candidate@example.org")


@pytest.fixture
def colleague(team):
    """Return a second clinician in `team`."""
    user = UserFactory(email="colleague@example.org")
    team.clinicians.add(user)
    return user
