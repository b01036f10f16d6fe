"""allauth adapters: reauthentication, notification mail, password writes, seed encryption."""

import logging
import time
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.authentication.seed_encryption import (
    UndecryptableSeedError,
    decrypt_seed,
    encrypt_seed,
)
from accounts.errors import AccessEndedError
from accounts.mail.kinds import MailKind
from accounts.mail.outbox import queue_mail
from accounts.middleware.sessions import SIGNED_IN_AT_KEY
from accounts.models import User
from accounts.services.user_locks import lock_authenticated_user

logger = logging.getLogger(__name__)

UNDECRYPTABLE_SEED_CODE = "undecryptable_seed"
_RECENT_SIGN_IN_S = 300


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """Exempt a session that signed in less than `_RECENT_SIGN_IN_S` ago."""
        is_recent_sign_in = (
            time.time() - self.request.session.get(SIGNED_IN_AT_KEY, 0) < _RECENT_SIGN_IN_S
        )
        return not is_recent_sign_in and super().is_reauthentication_required(app=app, **kwargs)

    def send_notification_mail(self, template_prefix: str, user: User, *_: Any, **__: Any) -> None:
        queue_mail(MailKind.SECURITY, user)

    @transaction.atomic
    def set_password(self, user: User, password: str) -> None:
        """Write only the password. allauth saves every field, undoing a concurrent deactivation."""
        try:
            lock_authenticated_user(user)
        except AccessEndedError as error:
            raise PermissionDenied from error
        user.set_password(password)
        user.save(update_fields=["password"])


class MfaAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return encrypt_seed(text)

    def decrypt(self, encrypted_text: str) -> str:
        """Raise ValidationError after a key change, which allauth's code forms display."""
        try:
            return decrypt_seed(encrypted_text)
        except UndecryptableSeedError as error:
            logger.error(
                "A second factor was encrypted with another secret key. Restore that key, or run: "
                "gait-portal manage reset_second_factor --undecryptable"
            )
            message = _(
                "Your code cannot be checked, because the portal's secret key has changed. "
                "Ask the clinic to reset your second factor."
            )
            raise ValidationError(message, code=UNDECRYPTABLE_SEED_CODE) from error
