"""The admin form for a care team."""

from accounts.models import CareTeam, MembershipRequest
from tests.accounts.team_helpers import get_team_url, post_decision, submit_members
from tests.support.admin import (
    load_form,
)
from tests.support.auth import create_signed_in_client


def test_team_form_for_new_team_adds_members_without_approval(admin_client, clinic, candidate):
    url = "/admin/accounts/careteam/add/"
    data = load_form(admin_client, url) | {"name": "New", "clinicians": [candidate.pk]}
    admin_client.post(url, data)
    assert "Another care team has this name" in admin_client.post(url, data).text
    team = CareTeam.objects.get(name="New")
    assert list(team.clinicians.all()) == [candidate]
    submit_members(admin_client, team, candidate, clinic.clinician)
    assert list(team.clinicians.all()) == [candidate]
    admin_client.post(f"/admin/accounts/careteam/{team.pk}/delete/", {"post": "yes"})
    assert not CareTeam.objects.filter(name="New").exists()


def test_team_form_when_stale_keeps_other_changes(admin_client, clinic, team, candidate, colleague):
    stale_data = load_form(admin_client, get_team_url(team))
    submit_members(admin_client, team, clinic.clinician, candidate)
    post_decision(create_signed_in_client(clinic.clinician), MembershipRequest.objects.get())
    admin_client.post(get_team_url(team), stale_data | {"name": "Renamed"})
    team.refresh_from_db()
    assert team.name == "Renamed"
    assert set(team.clinicians.all()) == {clinic.clinician, candidate}
    assert not MembershipRequest.objects.exists()


def test_team_form_deselecting_pending_member_withdraws_request(
    admin_client, clinic, team, candidate
):
    submit_members(admin_client, team, clinic.clinician, candidate)
    assert str(candidate.pk) in load_form(admin_client, get_team_url(team))["clinicians"]
    submit_members(admin_client, team, clinic.clinician)
    assert not MembershipRequest.objects.exists()


def test_team_form_has_no_add_user_link(admin_client, team):
    response = admin_client.get(get_team_url(team))
    assert response.status_code == 200
    assert "_popup" not in response.text
