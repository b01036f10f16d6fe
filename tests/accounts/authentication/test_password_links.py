"""Invitation and password-reset links."""

from datetime import datetime, timedelta
from functools import partial

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.test import Client

from accounts.models import User
from accounts.services.users import deactivate_users, invite_user, update_user
from tests.support.auth import post_sign_in
from tests.support.queue import run_queued_tasks
from tests.support.text import extract_link
from tests.support.threads import run_concurrently

NEW_PASSWORD = dict.fromkeys(("new_password1", "new_password2"), "a long walk home")


def request_invitation_link(user, mailoutbox):
    invite_user(user=user)
    run_queued_tasks()
    return extract_link(mailoutbox[-1].body)


def test_password_reset_mails_link_only_to_known_address(client, clinic, mailoutbox):
    for address in ("patient@example.org", "nobody@example.org"):
        assert client.post("/accounts/reset/", {"email": address}, follow=True).status_code == 200
    run_queued_tasks()
    (mail,) = mailoutbox
    form_url = client.get(extract_link(mail.body)).headers["Location"]
    assert "Test Patient" in client.post(form_url, NEW_PASSWORD, follow=True).text
    client.logout()
    assert post_sign_in(client, "Patient@Example.org", "a long walk home").status_code == 302


@pytest.mark.parametrize("is_reactivated", [False, True])
def test_password_link_after_deactivation_is_refused(client, clinic, mailoutbox, is_reactivated):
    link = request_invitation_link(clinic.patient_user, mailoutbox)
    form_url = client.get(link)["Location"]
    deactivate_users(users=User.objects.filter(pk=clinic.patient_user.pk), actor=clinic.admin)
    if is_reactivated:
        update_user(user_id=clinic.patient_user.pk, changes={"is_active": True}, actor=clinic.admin)
    assert "no longer works" in Client().get(link).text
    assert "no longer works" in client.post(form_url, NEW_PASSWORD).text
    assert User.objects.get(pk=clinic.patient_user.pk).check_password("password")


@pytest.mark.parametrize("time_zone", ["America/Los_Angeles", "Asia/Tokyo"])
def test_password_link_sent_after_reactivation_works(
    client, clinic, mailoutbox, monkeypatch, settings, time_zone
):
    settings.TIME_ZONE = time_zone
    earlier_link = request_invitation_link(clinic.patient_user, mailoutbox)
    deactivate_users(users=User.objects.filter(pk=clinic.patient_user.pk), actor=clinic.admin)
    update_user(user_id=clinic.patient_user.pk, changes={"is_active": True}, actor=clinic.admin)
    next_second = datetime.now() + timedelta(seconds=1)  # noqa: DTZ005
    monkeypatch.setattr(default_token_generator, "_now", lambda: next_second)
    link = request_invitation_link(clinic.patient_user, mailoutbox)
    assert "no longer works" in client.get(earlier_link).text
    client.post(client.get(link)["Location"], NEW_PASSWORD)
    assert User.objects.get(pk=clinic.patient_user.pk).check_password("a long walk home")


@pytest.mark.slow
def test_password_link_used_during_deactivation_leaves_user_inactive(
    committed_db, client, clinic, mailoutbox
):
    form_url = client.get(request_invitation_link(clinic.patient_user, mailoutbox))["Location"]
    users = User.objects.filter(pk=clinic.patient_user.pk)
    run_concurrently(
        partial(client.post, form_url, NEW_PASSWORD),
        partial(deactivate_users, users=users, actor=clinic.admin),
    )
    assert not users.get().is_active
