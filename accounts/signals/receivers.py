"""Receivers for authentication signals and for the audit trail. `AccountsConfig` connects them."""

import time
from typing import Any

from allauth.account.signals import password_changed
from allauth.mfa.models import Authenticator
from allauth.mfa.signals import authentication_failed, authenticator_added, authenticator_used
from django.contrib.auth.signals import user_logged_in, user_login_failed
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest

from accounts.middleware.sessions import (
    LAST_ACTIVITY_AT_KEY,
    SECOND_FACTOR_USER_KEY,
    SIGNED_IN_AT_KEY,
)
from accounts.models import AuditAction, Patient, User, UserManager
from accounts.services import audit
from accounts.services.tokens import revoke_all_tokens
from accounts.signals.definitions import patient_loaded


@receiver(user_logged_in)
def _start_session_timeouts(request: HttpRequest, **_: Any) -> None:
    request.session[SIGNED_IN_AT_KEY] = time.time()
    request.session.pop(LAST_ACTIVITY_AT_KEY, None)


@receiver(password_changed)
def _revoke_tokens(user: User, **_: Any) -> None:
    """Revoke `user`'s API tokens, since anyone who knew the old password could have created one."""
    revoke_all_tokens(user=user)


@receiver([authenticator_added, authenticator_used])
def _mark_session_verified(request: HttpRequest, user: User, **_: Any) -> None:
    request.session[SECOND_FACTOR_USER_KEY] = str(user.pk)


@receiver(authenticator_added)
def _consume_enrollment_code(request: HttpRequest, authenticator: Authenticator, **_: Any) -> None:
    """Mark the code that confirmed a new TOTP seed as used, which allauth does not."""
    if authenticator.type == Authenticator.Type.TOTP:
        authenticator.wrap().validate_code(request.POST.get("code", "").strip())


@receiver(user_logged_in)
def _audit_sign_in(request: HttpRequest, user: User, **_: Any) -> None:
    audit.record_event(request, AuditAction.SIGN_IN, user=user)


@receiver(user_login_failed)
def _audit_password_failure(request: HttpRequest, credentials: dict[str, str], **_: Any) -> None:
    """Record the failure without the submitted email, which may be a misplaced password."""
    user = User.objects.filter(email=UserManager.normalize_email(credentials.get("email"))).first()
    audit.record_event(request, AuditAction.SIGN_IN_FAILED, user=user)


@receiver(authentication_failed)
def _audit_second_factor_failure(request: HttpRequest, user: User, **_: Any) -> None:
    audit.record_event(request, AuditAction.SIGN_IN_FAILED, user=user)


@receiver([patient_loaded, post_save], sender=Patient)
def _mark_patient_accessed(instance: Patient, **_: Any) -> None:
    audit.mark_patients_accessed(instance.pk)
