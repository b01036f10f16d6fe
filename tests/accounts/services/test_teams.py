"""The effect of changes to a user on their care teams."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from accounts.models import MembershipRequest, TeamEvent
from accounts.permissions import get_active_emergency_accesses
from tests.accounts.team_helpers import (
    can_read,
    get_recipients,
    post_admission,
    post_decision,
    submit_members,
)
from tests.support.admin import (
    get_messages,
    post_user_action,
    submit_user_form,
)
from tests.support.auth import create_signed_in_client


def test_email_change_suspends_teams_until_reapproved(admin_client, clinic, colleague):
    expires_at = timezone.now() + timedelta(hours=1)
    clinic.other_patient.emergencies.create(clinician=colleague, reason="r", expires_at=expires_at)
    submit_user_form(admin_client, colleague, email="new@example.org")
    assert not can_read(colleague, clinic.patient)
    assert not get_active_emergency_accesses(colleague).exists()
    client = create_signed_in_client(clinic.clinician)
    assert "previously colleague@example.org" in client.get("/teams/").text
    post_decision(client, MembershipRequest.objects.get())
    assert can_read(colleague, clinic.patient)


@pytest.mark.parametrize("method", ["removal", "deactivation", "role", "deletion"])
def test_emptied_team_is_recoverable_only_after_delay(
    admin_client, clinic, team, candidate, method
):
    remaining_members = []
    if method == "deactivation":
        post_user_action(admin_client, "deactivate_selected", clinic.clinician)
        remaining_members = [clinic.clinician]
    elif method == "role":
        submit_user_form(admin_client, clinic.clinician, role="admin")
    elif method == "deletion":
        admin_client.post(f"/admin/accounts/user/{clinic.clinician.pk}/delete/", {"post": "yes"})
    submit_members(admin_client, team, *remaining_members, candidate)
    assert get_recipients("security") == {clinic.clinician.email}
    assert clinic.admin.email in get_recipients("oversight")
    assert "only just lost its clinicians" in get_messages(post_admission(admin_client))
    assert not can_read(candidate, clinic.patient)

    TeamEvent.objects.update(created_at=F("created_at") - timedelta(hours=24))
    post_admission(admin_client)
    assert can_read(candidate, clinic.patient)
    assert clinic.other_clinician.email in get_recipients("oversight")
    assert "Admitted without" in create_signed_in_client(clinic.other_clinician).get("/teams/").text
    assert "Admitted without" in admin_client.get("/admin/accounts/teamevent/").text


@pytest.mark.parametrize("is_colleague_active", [True, False])
def test_reactivation_needs_approval_unless_last_to_leave(
    admin_client, clinic, colleague, is_colleague_active
):
    post_user_action(admin_client, "deactivate_selected", clinic.clinician)
    if not is_colleague_active:
        post_user_action(admin_client, "deactivate_selected", colleague)
    submit_user_form(admin_client, clinic.clinician, is_active=True)
    submit_user_form(admin_client, colleague, is_active=True)
    assert not can_read(clinic.clinician, clinic.patient)
    assert can_read(colleague, clinic.patient)
    assert MembershipRequest.objects.get().reason == "reactivated"


def test_second_factor_reset_is_reported_to_team(admin_client, clinic, colleague):
    create_signed_in_client(colleague)
    post_user_action(admin_client, "reset_second_factors", colleague)
    assert get_recipients("oversight") == {clinic.clinician.email}
    assert "Second factor reset" in create_signed_in_client(clinic.clinician).get("/teams/").text
