"""Invite, update, sign out, deactivate and delete users.

`actor` is the admin who makes the change, or None for a management command.
"""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from allauth.mfa.models import Authenticator
from allauth.usersessions.models import UserSession
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from knox.models import AuthToken

from accounts.errors import ConflictError
from accounts.mail.kinds import MailKind
from accounts.mail.outbox import queue_mail
from accounts.models import User
from accounts.services import teams
from accounts.services.tokens import revoke_all_tokens
from accounts.services.user_locks import lock_staff
from accounts.signals.definitions import access_ended


def invite_user(*, user: User) -> bool:
    """Return whether an invitation was queued. A deactivated user gets none."""
    return queue_mail(MailKind.INVITATION, user)


def send_password_reset(*, user: User) -> None:
    queue_mail(MailKind.PASSWORD_RESET, user)


@transaction.atomic
def update_user(*, user_id: UUID, changes: Mapping[str, Any], actor: User) -> User:
    """Write `changes` to name, email, role or is_active, and apply each one's consequences."""
    lock_staff(actor)
    users = User.objects.filter(pk=user_id)
    locked_users = _lock_users(users)
    if not locked_users:
        raise ConflictError(_("This login has been deleted."))
    user = locked_users[0]
    changes = {name: value for name, value in changes.items() if getattr(user, name) != value}
    if user == actor and changes.keys() & {"role", "is_active"}:
        raise ConflictError(_("Only another admin can change your role or deactivate you."))
    if "role" in changes:
        teams.remove_from_all_teams(clinician=user, actor=actor)
        _end_emergency_access(user)
        sign_out_users(users=users)
    previous_email = user.email
    users.update(**{name: changes[name] for name in ("name", "email", "role") if name in changes})
    user.refresh_from_db()
    if "email" in changes:
        _apply_email_change(user, previous_email, actor)
    if changes.get("is_active") is False:
        deactivate_users(users=users, actor=actor)
    elif changes.get("is_active"):
        users.update(is_active=True)
        teams.review_reactivation(clinician=user, actor=actor)
    user.refresh_from_db()
    if "email" in changes and user != actor:
        invite_user(user=user)
    return user


def update_preferences(*, user: User, preferences: Mapping[str, Any]) -> None:
    """Write only the fields in `preferences`, so that an admin's concurrent change is kept."""
    for name, value in preferences.items():
        setattr(user, name, value)
    user.save(update_fields=list(preferences))


def handle_password_reset(*, user: User) -> None:
    """Revoke `user`'s API tokens and notify them. Call it before the new password is saved.

    Anyone who knew the old password could have created a token. A first password needs neither.
    """
    if user.has_usable_password():
        revoke_all_tokens(user=user)
        queue_mail(MailKind.SECURITY, user)


@transaction.atomic
def sign_out_users(*, users: QuerySet[User]) -> None:
    """Delete the sessions and API tokens of `users`."""
    AuthToken.objects.filter(user__in=users).delete()
    sessions = UserSession.objects.filter(user__in=users)
    Session.objects.filter(pk__in=sessions.values("session_key")).delete()
    sessions.delete()


@transaction.atomic
def reset_second_factor(*, users: QuerySet[User], actor: User | None = None) -> list[User]:
    """Delete the authenticators of `users`, and return the users who had any."""
    lock_staff(actor)
    enrolled_users = _lock_users(users.filter(pk__in=Authenticator.objects.values("user")))
    Authenticator.objects.filter(user__in=enrolled_users).delete()
    sign_out_users(users=_to_queryset(enrolled_users))
    for user in enrolled_users:
        queue_mail(MailKind.SECURITY, user)
        teams.record_second_factor_reset(clinician=user, actor=actor)
    return enrolled_users


@transaction.atomic
def deactivate_users(*, users: QuerySet[User], actor: User | None = None) -> list[User]:
    """Deactivate `users` other than `actor`, and return those who were active.

    `actor` is rechecked under the lock, so at least that admin remains.
    """
    lock_staff(actor)
    active_users = [user for user in _lock_users(users) if user.is_active and user != actor]
    now = timezone.now()
    _to_queryset(active_users).update(is_active=False, password_links_revoked_at=now)
    sign_out_users(users=_to_queryset(active_users))
    for user in active_users:
        _end_emergency_access(user)
        access_ended.send(User, address=user.email)
        teams.record_deactivation(clinician=user, actor=actor, deactivated_at=now)
    return active_users


@transaction.atomic
def delete_users(*, users: QuerySet[User], actor: User) -> None:
    """Delete `users`, after ending their memberships and access. `actor` must not be one."""
    lock_staff(actor)
    if users.filter(pk=actor.pk).exists():
        raise ConflictError(_("Only another admin can delete your login."))
    for user in users:
        teams.remove_from_all_teams(clinician=user, actor=actor)
        access_ended.send(User, address=user.email)
        user.delete()


def _apply_email_change(user: User, previous_email: str, actor: User) -> None:
    """End the previous holder's access, unless `actor` is changing their own address."""
    queue_mail(MailKind.SECURITY, previous_email)
    if user == actor:
        return
    user.set_unusable_password()
    user.save(update_fields=["password"])
    Authenticator.objects.filter(user=user).delete()
    sign_out_users(users=_to_queryset([user]))
    _end_emergency_access(user)
    access_ended.send(User, address=previous_email)
    teams.require_reapproval(clinician=user, previous_email=previous_email, actor=actor)


def _end_emergency_access(user: User) -> None:
    now = timezone.now()
    user.emergencies.filter(expires_at__gt=now).update(expires_at=now)


def _to_queryset(users: list[User]) -> QuerySet[User]:
    return User.objects.filter(pk__in=[user.pk for user in users])


def _lock_users(users: QuerySet[User]) -> list[User]:
    rows = User.objects.filter(pk__in=users.values("pk")).order_by("pk")
    return list(rows.select_for_update(no_key=True))
