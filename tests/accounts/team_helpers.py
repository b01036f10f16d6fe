"""Change a care team through its pages, and inspect the outcome."""

from accounts.models import Mail, MembershipRequest, User
from accounts.permissions import get_visible_patients
from tests.support.admin import (
    load_form,
)


def get_team_url(team):
    return f"/admin/accounts/careteam/{team.pk}/change/"


def submit_members(client, team, *users):
    data = load_form(client, get_team_url(team)) | {"clinicians": [user.pk for user in users]}
    return client.post(get_team_url(team), data, follow=True)


def post_decision(client, membership_request, decision="approved"):
    return client.post(
        f"/teams/requests/{membership_request.pk}/", {"decision": decision}, follow=True
    )


def post_admission(client):
    data = {"action": "admit_selected", "_selected_action": MembershipRequest.objects.get().pk}
    return client.post("/admin/accounts/membershiprequest/", data, follow=True)


def can_read(user, patient):
    return patient in get_visible_patients(User.objects.get(pk=user.pk))


def get_recipients(kind):
    return {mail.recipient for mail in Mail.objects.filter(kind=kind)}
