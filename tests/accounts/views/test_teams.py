"""A team's clinicians approve or decline a membership request."""

from functools import partial

import pytest

from accounts.models import AuditEvent, MembershipRequest, TeamEvent
from tests.accounts.team_helpers import (
    can_read,
    get_recipients,
    post_admission,
    post_decision,
    submit_members,
)
from tests.support.admin import (
    get_messages,
    submit_user_form,
)
from tests.support.auth import create_signed_in_client
from tests.support.threads import run_concurrently


@pytest.mark.parametrize("decision", ["approved", "declined"])
def test_new_member_has_access_only_once_approved(admin_client, clinic, team, candidate, decision):
    response = submit_members(admin_client, team, clinic.clinician, candidate)
    assert "until one of its clinicians approves" in get_messages(response)
    assert not can_read(candidate, clinic.patient)
    assert get_recipients("oversight") == {clinic.clinician.email}
    assert "You await approval" in create_signed_in_client(candidate).get("/").text
    client = create_signed_in_client(clinic.clinician)
    assert "needs a decision" in client.get("/").text
    assert candidate.email in client.get("/teams/").text

    membership_request = MembershipRequest.objects.get()
    post_decision(client, membership_request, decision)
    assert "already been decided" in get_messages(post_decision(client, membership_request))
    assert can_read(candidate, clinic.patient) is (decision == "approved")
    assert "needs a decision" not in client.get("/").text
    assert AuditEvent.objects.get(actor=clinic.clinician.pk, action="change").about == team.pk


def test_decide_membership_by_non_member_is_refused(admin_client, clinic, team, candidate):
    submit_members(admin_client, team, clinic.clinician, candidate)
    membership_request = MembershipRequest.objects.get()
    for user in (candidate, clinic.other_clinician, clinic.admin, clinic.patient_user):
        post_decision(create_signed_in_client(user), membership_request)
    assert "has an active clinician" in get_messages(post_admission(admin_client))
    assert not can_read(candidate, clinic.patient)


@pytest.mark.slow
def test_decide_membership_concurrently_applies_one_decision(
    committed_db, admin_client, clinic, team, candidate, colleague
):
    submit_members(admin_client, team, clinic.clinician, colleague, candidate)
    membership_request = MembershipRequest.objects.get()
    run_concurrently(
        partial(
            post_decision, create_signed_in_client(clinic.clinician), membership_request, "approved"
        ),
        partial(post_decision, create_signed_in_client(colleague), membership_request, "declined"),
    )
    assert can_read(candidate, clinic.patient) is (TeamEvent.objects.get().kind == "approved")


@pytest.mark.parametrize(
    "changes", [{"email": "new@example.org"}, {"role": "admin"}, {"is_active": False}]
)
def test_decide_membership_after_user_change_is_refused(
    admin_client, clinic, team, candidate, changes
):
    submit_members(admin_client, team, clinic.clinician, candidate)
    membership_request = MembershipRequest.objects.get()
    submit_user_form(admin_client, candidate, **changes)
    assert "withdrawn" in get_messages(
        post_decision(create_signed_in_client(clinic.clinician), membership_request)
    )
    assert not candidate.care_teams.exists()
