"""The outbox, against a real SMTP server."""

import pytest
from aiosmtpd.controller import Controller
from django.utils import timezone

from accounts.mail.kinds import MailKind
from accounts.mail.outbox import MAX_ATTEMPTS, deliver_due_mail, queue_mail
from accounts.models import Mail
from tests.support.queue import run_queued_tasks
from tests.support.server import find_free_port
from tests.support.smtp import Mailbox


@pytest.fixture
def mailbox():
    return Mailbox()


@pytest.fixture
def smtp_server(mailbox, settings):
    """Point the mailer at a server that delivers to `mailbox`. Each test starts it when needed."""
    server = Controller(mailbox, "127.0.0.1", find_free_port(), auth_require_tls=False)
    options = {"host": server.hostname, "port": server.port}
    mailer = {"BACKEND": "django.core.mail.backends.smtp.EmailBackend", "OPTIONS": options}
    settings.MAILERS = {"default": mailer}
    yield server
    server.stop(no_assert=True)


@pytest.mark.slow
def test_deliver_after_server_outage_sends_once(smtp_server, mailbox, clinic):
    for _ in range(2):
        queue_mail(MailKind.RELEASED, clinic.patient_user, "/", deduplication_key="recording-1")
        run_queued_tasks()
    assert "ConnectionRefused" in Mail.objects.get().error
    smtp_server.start()
    deliver_due_mail()
    assert mailbox.messages == []
    Mail.objects.update(due_at=timezone.now())
    for _ in range(2):
        deliver_due_mail()
    (message,) = mailbox.messages
    assert [part.get_content_type() for part in message.iter_parts()] == ["text/plain", "text/html"]


@pytest.mark.slow
def test_retry_action_resends_abandoned_mail(smtp_server, mailbox, clinic, client):
    queue_mail(MailKind.REPORT, "doctor@example.org", "/reports/secret/")
    Mail.objects.update(attempts=MAX_ATTEMPTS - 1)
    run_queued_tasks()
    assert Mail.objects.get().due_at is None
    client.force_login(clinic.admin)
    page = client.get("/admin/accounts/failedmail/").text
    assert "doctor@example.org" in page
    assert "secret" not in page
    smtp_server.start()
    client.post(
        "/admin/accounts/failedmail/",
        {"action": "retry_selected", "_selected_action": Mail.objects.get().pk},
    )
    deliver_due_mail()
    assert len(mailbox.messages) == 1


def test_deliver_to_deactivated_user_drops_queued_mail(clinic, mailoutbox):
    assert queue_mail(MailKind.RESULT_READY, clinic.patient_user, "/")
    clinic.patient_user.is_active = False
    clinic.patient_user.save()
    run_queued_tasks()
    assert mailoutbox == []


@pytest.mark.parametrize("send_mail", [run_queued_tasks, deliver_due_mail])
def test_outbox_sends_alerts_before_bulk_mail(clinic, mailoutbox, send_mail):
    queue_mail(MailKind.INVITATION, clinic.patient_user)
    queue_mail(MailKind.INVITATION, clinic.other_patient_user)
    queue_mail(MailKind.PASSWORD_RESET, clinic.admin)
    queue_mail(MailKind.ALERT, clinic.clinician)
    send_mail()
    recipients = (clinic.clinician, clinic.admin, clinic.patient_user, clinic.other_patient_user)
    assert [message.to for message in mailoutbox] == [[user.email] for user in recipients]


@pytest.mark.parametrize(
    ("reply", "is_retried"),
    [
        ("550 No such user", False),
        ("550 5.1.1 <a@example.org>: User unknown in relay recipient table", False),
        ("550 5.7.1 <sender@example.org>: Recipient address rejected", False),
        ("552 5.2.2 Mailbox full", False),
        ("450 4.2.0 Greylisted", True),
    ],
)
@pytest.mark.slow
def test_deliver_due_continues_after_rejected_recipient(
    smtp_server, mailbox, db, reply, is_retried
):
    mailbox.rejections["a@example.org"] = reply
    smtp_server.start()
    for address in ("a@example.org", "b@example.org"):
        queue_mail(MailKind.REPORT, address)
    deliver_due_mail()
    assert [message["To"] for message in mailbox.messages] == ["b@example.org"]
    rejected_mail = Mail.objects.get(sent_at=None)
    assert reply[:3] in rejected_mail.error
    assert (rejected_mail.due_at is not None) == is_retried


@pytest.mark.parametrize(
    ("address", "reply"),
    [
        ("gait-portal@localhost", "530 5.7.0 Authentication required"),
        ("gait-portal@localhost", "550 Not allowed"),
        ("a@example.org", "530 5.7.0 Must issue STARTTLS first"),
        ("a@example.org", "554 5.7.1 <a@example.org>: Relay access denied"),
        ("a@example.org", "553 5.7.1 Sender address rejected: not owned by user"),
    ],
)
@pytest.mark.slow
def test_deliver_keeps_mail_while_sender_is_rejected(smtp_server, mailbox, db, address, reply):
    mailbox.rejections[address] = reply
    smtp_server.start()
    queue_mail(MailKind.REPORT, "a@example.org")
    Mail.objects.update(attempts=MAX_ATTEMPTS)
    deliver_due_mail()
    assert reply[:3] in Mail.objects.exclude(due_at=None).get().error
    mailbox.rejections.clear()
    Mail.objects.update(due_at=timezone.now())
    deliver_due_mail()
    assert len(mailbox.messages) == 1


@pytest.mark.slow
def test_deliver_keeps_mail_while_password_is_rejected(smtp_server, db, settings):
    smtp_server.start()
    options = settings.MAILERS["default"]["OPTIONS"] | {"username": "clinic", "password": "wrong"}
    settings.MAILERS = {"default": settings.MAILERS["default"] | {"OPTIONS": options}}
    queue_mail(MailKind.REPORT, "a@example.org")
    Mail.objects.update(attempts=MAX_ATTEMPTS)
    deliver_due_mail()
    assert "SMTPAuthenticationError" in Mail.objects.exclude(due_at=None).get().error
