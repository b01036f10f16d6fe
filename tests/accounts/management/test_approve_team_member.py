"""The approve_team_member command."""

import pytest
from django.core.management import CommandError, call_command

from tests.accounts.team_helpers import can_read
from tests.support.admin import (
    submit_user_form,
)


def test_approve_team_member_command_has_no_delay(admin_client, clinic):
    submit_user_form(admin_client, clinic.clinician, email="new@example.org")
    assert not can_read(clinic.clinician, clinic.patient)
    call_command("approve_team_member", "New@example.org")
    assert can_read(clinic.clinician, clinic.patient)
    with pytest.raises(CommandError, match="No pending request"):
        call_command("approve_team_member", "new@example.org")
