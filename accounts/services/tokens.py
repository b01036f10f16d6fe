"""Create, list and revoke API tokens."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from knox.models import AuthToken

from accounts.models import User
from accounts.services.user_locks import lock_authenticated_user


def get_unexpired_tokens(user: User) -> QuerySet[AuthToken]:
    tokens: QuerySet[AuthToken] = AuthToken.objects.filter(user=user, expiry__gt=timezone.now())
    return tokens


@transaction.atomic
def create_token(*, user: User, lifetime: timedelta | None = None) -> tuple[AuthToken, str]:
    """Return a new API token's row and secret, unless `user`'s access has just ended."""
    lock_authenticated_user(user)
    options = {"expiry": lifetime} if lifetime else {}
    token, secret = AuthToken.objects.create(user, **options)
    return token, secret


def revoke_token(*, user: User, token_key: str) -> bool:
    """Delete `user`'s unexpired token with `token_key`. Return whether there was one."""
    deleted_count, _counts_by_model = (
        get_unexpired_tokens(user).filter(token_key=token_key).delete()
    )
    return deleted_count > 0


def revoke_all_tokens(*, user: User) -> None:
    AuthToken.objects.filter(user=user).delete()
