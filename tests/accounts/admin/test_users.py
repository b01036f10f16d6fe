"""The admin page for users."""

from functools import partial

import pytest
from django.test import Client
from knox.models import AuthToken

from accounts.models import AuditEvent, Mail, Role, User
from tests.factories import UserFactory
from tests.support.admin import (
    get_messages,
    load_user_form,
    post_user_action,
    submit_user_form,
)
from tests.support.auth import create_signed_in_client
from tests.support.queue import run_queued_tasks
from tests.support.text import extract_link
from tests.support.threads import run_concurrently


def test_user_form_adding_clinician_sends_invitation(admin_client, mailoutbox):
    admin_client.post(
        "/admin/accounts/user/add/", {"email": "New@example.org", "role": "clinician"}
    )
    run_queued_tasks()
    assert not User.objects.get(email="new@example.org").has_usable_password()
    assert mailoutbox[0].to == ["new@example.org"]


def test_user_form_with_new_email_ends_previous_access(admin_client, clinic, mailoutbox):
    previous_client = create_signed_in_client(clinic.clinician)
    previous_client.post("/accounts/reset/", {"email": "clinician@example.org"})
    run_queued_tasks()
    AuthToken.objects.create(clinic.clinician)
    changes = {"email": "right@example.org", "role": "clinician", "is_active": "on"}
    admin_client.post(f"/admin/accounts/user/{clinic.clinician.pk}/change/", changes)
    Client().post("/accounts/reset/", {"email": "clinician@example.org"})
    run_queued_tasks()
    recipients = sorted(mail.to for mail in mailoutbox[1:])
    # The admin is notified because the team has lost its only clinician.
    assert recipients == [["admin@example.org"], ["clinician@example.org"], ["right@example.org"]]
    assert [mail.to for mail in mailoutbox[1:] if "/welcome/" in mail.body] == [
        ["right@example.org"]
    ]
    assert [mail.to for mail in mailoutbox if "has changed" in mail.subject] == [
        ["clinician@example.org"]
    ]
    assert "no longer works" in Client().get(extract_link(mailoutbox[0].body)).text
    assert previous_client.get("/").status_code == 302
    assert not AuthToken.objects.exists()


def test_delete_user_keeps_patient(admin_client, clinic):
    AuthToken.objects.create(clinic.patient_user)
    admin_client.post(f"/admin/accounts/user/{clinic.patient_user.pk}/delete/", {"post": "yes"})
    clinic.patient.refresh_from_db()
    assert clinic.patient.user is None


def test_user_form_for_patient_ignores_email_and_role(admin_client, clinic):
    changes = {"email": "mine@example.org", "role": "clinician", "is_active": "on", "name": "N"}
    admin_client.post(f"/admin/accounts/user/{clinic.patient_user.pk}/change/", changes)
    user = User.objects.get(pk=clinic.patient_user.pk)
    assert (user.email, user.role, user.name) == ("patient@example.org", "patient", "N")


def test_user_search_keeps_term_out_of_url(admin_client, clinic):
    response = admin_client.post("/admin/accounts/user/", {"search": "other_patient@"}, follow=True)
    assert response.redirect_chain == [("/admin/accounts/user/?q=kept", 302)]
    assert list(response.context["cl"].result_list) == [clinic.other_patient_user]


def test_delete_user_on_self_is_forbidden(admin_client, clinic):
    assert admin_client.post(f"/admin/accounts/user/{clinic.admin.pk}/delete/").status_code == 403
    assert admin_client.get("/admin/password_change/")["Location"] == "/accounts/password/"


def test_deactivate_action_ends_access_except_for_actor(admin_client, clinic):
    clinician_client = create_signed_in_client(clinic.clinician)
    AuthToken.objects.create(clinic.clinician)
    user_ids = [clinic.clinician.pk, clinic.admin.pk]
    admin_client.post(
        "/admin/accounts/user/", {"action": "deactivate_selected", "_selected_action": user_ids}
    )
    assert clinician_client.get("/").status_code == 302
    assert not AuthToken.objects.exists()
    assert "not being followed" in admin_client.get("/admin/accounts/careteam/").text


def test_user_form_promoting_clinician_removes_memberships(admin_client, clinic):
    changes = {"email": "clinician@example.org", "role": "admin", "is_active": "on"}
    admin_client.post(f"/admin/accounts/user/{clinic.clinician.pk}/change/", changes)
    assert User.objects.get(pk=clinic.clinician.pk).is_staff
    assert not clinic.clinician.care_teams.exists()


@pytest.mark.parametrize("role", ["admin", "clinician"])
def test_user_form_with_recapitalized_email_changes_nothing(admin_client, clinic, role):
    user = getattr(clinic, role)
    client = create_signed_in_client(user)
    submit_user_form(admin_client, user, email=user.email.upper())
    user.refresh_from_db()
    assert user.check_password("password")
    assert user.authenticator_set.exists()
    assert client.get("/accounts/preferences/").status_code == 200
    assert clinic.clinician.care_teams.exists()
    assert not Mail.objects.exists()
    assert not AuditEvent.objects.filter(action="change").exists()


def test_user_form_with_own_new_email_keeps_credentials(admin_client, clinic):
    response = submit_user_form(admin_client, clinic.admin, email="new@example.org")
    assert "sign in as new@example.org" in get_messages(response)
    clinic.admin.refresh_from_db()
    assert clinic.admin.check_password("password")
    assert clinic.admin.authenticator_set.exists()
    assert [mail.recipient for mail in Mail.objects.all()] == ["admin@example.org"]


def test_user_form_when_stale_writes_only_edited_fields(admin_client, clinic):
    url, stale_data = load_user_form(admin_client, clinic.clinician)
    submit_user_form(admin_client, clinic.clinician, email="new@example.org", is_active=False)
    admin_client.post(url, stale_data | {"name": "Dr New"})
    user = User.objects.get(pk=clinic.clinician.pk)
    assert (user.name, user.email, user.is_active) == ("Dr New", "new@example.org", False)


def test_user_form_with_conflicting_edit_asks_before_replacing(admin_client, clinic):
    url, stale_data = load_user_form(admin_client, clinic.clinician)
    submit_user_form(admin_client, clinic.clinician, name="First")
    response = admin_client.post(url, stale_data | {"name": "Second"})
    assert "changed this to “First”" in response.text
    assert 'value="Second"' in response.text
    assert User.objects.get(pk=clinic.clinician.pk).name == "First"
    admin_client.post(url, response.context["adminform"].form.data.dict())
    assert User.objects.get(pk=clinic.clinician.pk).name == "Second"


def test_user_form_submitted_twice_invites_once(admin_client, clinic):
    url, data = load_user_form(admin_client, clinic.clinician)
    for _ in range(2):
        assert admin_client.post(url, data | {"email": "new@example.org"}).status_code == 302
    assert Mail.objects.filter(kind="invitation").count() == 1


@pytest.mark.parametrize("snapshot", ["[1]", '{"name": 1, "password": "x"}', "3"])
def test_user_form_with_malformed_snapshot_uses_stored_values(admin_client, clinic, snapshot):
    submit_user_form(admin_client, clinic.clinician, name="Dr New", snapshot=snapshot)
    assert User.objects.get(pk=clinic.clinician.pk).name == "Dr New"


@pytest.mark.parametrize("method", ["action", "form", "demotion", "deletion"])
@pytest.mark.slow
def test_admins_removing_each_other_concurrently_leave_one(
    committed_db, admin_client, clinic, method
):
    second_admin = UserFactory(role=Role.ADMIN)

    def prepare_removal(client, target):
        url, data = load_user_form(client, target)
        if method == "action":
            return partial(post_user_action, client, "deactivate_selected", target)
        if method == "deletion":
            return partial(client.post, url.replace("change", "delete"), {"post": "yes"})
        changes = {"is_active": False} if method == "form" else {"role": "clinician"}
        return partial(client.post, url, data | changes)

    responses = run_concurrently(
        prepare_removal(admin_client, second_admin),
        prepare_removal(create_signed_in_client(second_admin), clinic.admin),
    )
    assert max(response.status_code for response in responses) < 500
    assert User.objects.filter(role=Role.ADMIN, is_active=True).count() == 1


def test_invite_action_with_deactivated_user_reports_it(admin_client, clinic):
    User.objects.filter(pk=clinic.clinician.pk).update(is_active=False)
    response = post_user_action(
        admin_client, "resend_invitations", clinic.clinician, clinic.patient_user
    )
    assert get_messages(response).splitlines() == [
        "A link is on its way to: patient@example.org",
        "Deactivated, so not invited: clinician@example.org",
    ]
    assert AuditEvent.objects.get(what="user: invited again").about == clinic.patient_user.pk


def test_deactivate_action_on_self_claims_no_success(admin_client, clinic):
    response = post_user_action(admin_client, "deactivate_selected", clinic.admin)
    assert get_messages(response) == "You are still active: only another admin can do that."


def test_reset_action_without_second_factor_claims_no_success(admin_client, clinic):
    response = post_user_action(admin_client, "reset_second_factors", clinic.patient_user)
    assert get_messages(response) == "No second factor to reset for: patient@example.org"
    assert not Mail.objects.exists()
