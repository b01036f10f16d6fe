"""Validate the tokens in invitation and password-reset links."""

from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.utils.http import base36_to_int


class RevocableTokenGenerator(PasswordResetTokenGenerator):
    """Accept Django's tokens, unless the user is inactive or they predate a revocation."""

    def check_token(self, user: Any, token: str | None) -> bool:
        if not (token and super().check_token(user, token) and user.is_active):
            return False
        if user.password_links_revoked_at is None:
            return True
        # Django stamps a token in naive local time, in whole seconds.
        revoked_at = user.password_links_revoked_at.astimezone().replace(tzinfo=None)
        return base36_to_int(token.partition("-")[0]) > self._num_seconds(revoked_at)
