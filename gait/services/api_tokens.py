"""Sign-in for API clients: credentials and a second factor are exchanged for a token."""

from allauth.account.adapter import get_adapter
from allauth.mfa.base.forms import AuthenticateForm
from allauth.mfa.utils import is_mfa_enabled
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from knox.models import AuthToken

from accounts.authentication.adapters import UNDECRYPTABLE_SEED_CODE
from accounts.errors import AccessEndedError
from accounts.middleware.sessions import requires_second_factor
from accounts.models import AuditAction, User
from accounts.services import audit
from accounts.services.tokens import create_token


class InvalidCredentialsError(Exception):
    """The email, password or code was rejected. Only an error about the code has a message."""


class SignInRateLimitError(Exception):
    """There were too many failed sign-in attempts."""


class SecondFactorNotConfiguredError(Exception):
    """The user's role requires a second factor, and the user has none."""


def issue_token(
    *, request: HttpRequest, email: str, password: str, code: str
) -> tuple[AuthToken, str]:
    """Authenticate the user, audit the sign-in, and return the new token's row and secret."""
    try:
        # Through allauth, so that failed attempts here and on the sign-in page share a rate limit.
        user = get_adapter().authenticate(request, email=email, password=password)
    except ValidationError as error:
        raise SignInRateLimitError from error
    if user is None or not user.is_active:
        raise InvalidCredentialsError
    _verify_second_factor(user, code)
    try:
        token, secret = create_token(user=user)
    except AccessEndedError as error:
        raise InvalidCredentialsError from error
    audit.record_event(request, AuditAction.SIGN_IN, user=user)
    return token, secret


def _verify_second_factor(user: User, code: str) -> None:
    if is_mfa_enabled(user):
        form = AuthenticateForm({"code": code}, user=user)
        if form.has_error("code", UNDECRYPTABLE_SEED_CODE):
            raise InvalidCredentialsError(form.errors["code"][0])
        if not form.is_valid():
            raise InvalidCredentialsError("Give your second factor's `code`.")
    elif requires_second_factor(user):
        raise SecondFactorNotConfiguredError("Sign in to the portal and set up a second factor.")
