"""A transactional outbox: queue each mail once, and retry until the mail server accepts it."""

from datetime import timedelta
from urllib.parse import urlsplit
from uuid import UUID, uuid4

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import EmailMultiAlternatives
from django.db import transaction
from django.db.models import Case, QuerySet, When
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.encoding import force_bytes
from django.utils.http import urlsafe_base64_encode
from django_q.tasks import async_task

from accounts.mail.failures import DeliveryFailure, classify_failure
from accounts.mail.files import delete_stored_mail
from accounts.mail.kinds import EMAIL_TEMPLATES, MailKind
from accounts.models import Mail, User

# With exponential backoff capped at an hour, the attempts span about a day.
MAX_ATTEMPTS = 30
_PASSWORD_LINK_KINDS = (MailKind.INVITATION, MailKind.PASSWORD_RESET)
_MAX_RETRY_DELAY_MINUTES = 60
_BATCH_SIZE = 100
# Lower values are sent first.
_PRIORITY = Case(
    When(kind=MailKind.ALERT, then=0),
    When(kind__in=(MailKind.PASSWORD_RESET, MailKind.SECURITY, MailKind.OVERSIGHT), then=1),
    When(kind__in=(MailKind.INVITATION, MailKind.REMINDER, MailKind.DIGEST), then=3),
    default=2,
)


def queue_mail(
    kind: MailKind, recipient: User | str, path: str = "", *, deduplication_key: object = None
) -> bool:
    """Queue a mail that links to `path`. Return False if `recipient` is inactive or opted out.

    `recipient` is a user or an email address. A user gets at most one mail of each `kind` for one
    `deduplication_key`.
    """
    user = recipient if isinstance(recipient, User) else None
    address = "" if user else recipient
    if not _is_enabled(kind, user):
        return False
    key = f"{kind} {user and user.pk} {deduplication_key or uuid4()}"
    fields = {"kind": kind, "user": user, "address": address, "path": path}
    mail, is_created = Mail.objects.get_or_create(key=key, defaults=fields)
    if is_created:
        # Queued tasks store this path, so renaming `deliver` requires a data migration.
        async_task("accounts.mail.outbox.deliver", mail.pk)
    return True


def get_mail_priority(mail_id: UUID) -> int:
    """Return the queue priority of `mail_id`, from 0 (alerts) to 3 (bulk mail)."""
    priorities = Mail.objects.filter(pk=mail_id).annotate(priority=_PRIORITY)
    return int(priorities.values_list("priority", flat=True).first() or 0)


def deliver_due_mail() -> None:
    """Send due mail by priority. Stop at a server failure, as each attempt may cost a timeout."""
    mail_ids = _get_due_mail().order_by(_PRIORITY, "due_at").values_list("pk", flat=True)
    for mail_id in mail_ids[:_BATCH_SIZE]:
        if not deliver(mail_id):
            return


def retry_mail(mails: QuerySet[Mail]) -> int:
    """Make the unsent `mails` due now, with their attempts reset. Return how many there were."""
    return mails.filter(sent_at=None).update(due_at=timezone.now(), attempts=0)


@transaction.atomic
def deliver(mail_id: UUID) -> bool:
    """Send `mail_id` under a row lock. Return False if other mail would fail the same way."""
    mail = _get_due_mail().select_for_update(skip_locked=True).filter(pk=mail_id).first()
    if not mail:
        return True
    mail.due_at = None
    mail.error = ""
    failure = None
    if _is_enabled(MailKind(mail.kind), mail.user):
        mail.attempts = min(mail.attempts + 1, MAX_ATTEMPTS)
        try:
            _build_message(mail).send()
            mail.sent_at = timezone.now()
        except (OSError, ValueError) as error:
            failure = classify_failure(error)
            mail.error = f"{type(error).__name__}: {error}"[:255]
            if _should_retry(failure, mail.attempts):
                delay_minutes = min(_MAX_RETRY_DELAY_MINUTES, 2 ** (mail.attempts - 1))
                mail.due_at = timezone.now() + timedelta(minutes=delay_minutes)
    if mail.kind == MailKind.ERASED and mail.sent_at:
        # The notice is the last trace of the erased patient's address.
        delete_stored_mail(identifiers=[str(mail.pk)])
        mail.delete()
    else:
        mail.save()
    return failure not in (DeliveryFailure.SERVER_UNAVAILABLE, DeliveryFailure.SENDER_REJECTED)


def _should_retry(failure: DeliveryFailure, attempt_count: int) -> bool:
    if failure is DeliveryFailure.RECIPIENT_REJECTED:
        return False
    return failure is DeliveryFailure.SENDER_REJECTED or attempt_count < MAX_ATTEMPTS


def _get_due_mail() -> QuerySet[Mail]:
    return Mail.objects.filter(due_at__lte=timezone.now())


def _is_enabled(kind: MailKind, user: User | None) -> bool:
    return user is None or (user.is_active and EMAIL_TEMPLATES[kind].is_enabled_for(user))


def _build_message(mail: Mail) -> EmailMultiAlternatives:
    template = EMAIL_TEMPLATES[MailKind(mail.kind)]
    path = mail.path
    if mail.user and mail.kind in _PASSWORD_LINK_KINDS:
        # The token is generated at send time, so that the outbox never stores it.
        encoded_user_id = urlsafe_base64_encode(force_bytes(mail.user.pk))
        token = default_token_generator.make_token(mail.user)
        path = reverse("accounts:password_set", args=[encoded_user_id, token])
    context = {"template": template, "link": settings.SITE_URL + path}
    # Constant across attempts, so that mail clients drop a duplicate if an acknowledgment was lost.
    headers = {"Message-ID": f"<{mail.pk}@{urlsplit(settings.SITE_URL).hostname}>"}
    text = render_to_string("mail/message.txt", context)
    message = EmailMultiAlternatives(
        str(template.subject), text, to=[mail.recipient], headers=headers
    )
    message.attach_alternative(render_to_string("mail/message.html", context), "text/html")
    return message
