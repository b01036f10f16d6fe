"""Enforce session timeouts and the second factor."""

import time

from allauth.mfa.utils import is_mfa_enabled
from allauth.usersessions.models import UserSession
from django.conf import settings
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.http import RequestHandler
from accounts.models import User
from accounts.permissions import HOUSEHOLD_ROLES

# Session keys.
SIGNED_IN_AT_KEY = "began_at"
LAST_ACTIVITY_AT_KEY = "seen_at"
# The ID of the user whose second factor was verified in this session.
SECOND_FACTOR_USER_KEY = "second_factor_of"
# In the anonymous session that follows a timeout: the ID of the user who was signed out.
TIMED_OUT_USER_KEY = "lapsed_user"

_STAFF_IDLE_TIMEOUT_S = 30 * 60
# Longer, because a patient may be filming with the page open and the video not yet saved.
_HOUSEHOLD_IDLE_TIMEOUT_S = 60 * 60
_ACTIVITY_UPDATE_INTERVAL_S = 60
_VIEWS_ALLOWED_BEFORE_ENROLLMENT = ("mfa_activate_totp", "account_reauthenticate", "account_logout")


def requires_second_factor(user: User) -> bool:
    """Return whether `user` must enroll a second factor: all staff, except in the demo."""
    return user.role not in HOUSEHOLD_ROLES and not settings.DEMO


def session_security_middleware(get_response: RequestHandler) -> RequestHandler:
    """End timed-out and unverified sessions, and make staff enroll a second factor.

    The checks run on every request, so that no sign-in method can bypass them.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if not isinstance(user := request.user, User):
            return get_response(request)
        is_verified = request.session.get(SECOND_FACTOR_USER_KEY) == str(user.pk)
        if _has_timed_out(request, user) or (not is_verified and is_mfa_enabled(user)):
            auth.logout(request)
            request.session[TIMED_OUT_USER_KEY] = str(user.pk)
            messages.info(request, _("For your safety you were signed out. Please sign in again."))
            return get_response(request)
        _record_activity(request)
        if requires_second_factor(user) and not (is_verified and is_mfa_enabled(user)):
            return _require_enrollment(request) or get_response(request)
        return get_response(request)

    return middleware


def _has_timed_out(request: HttpRequest, user: User) -> bool:
    """Return whether the session has exceeded its absolute or its idle timeout."""
    signed_in_at_s: float = request.session.get(SIGNED_IN_AT_KEY, 0)
    idle_timeout_s = (
        _HOUSEHOLD_IDLE_TIMEOUT_S if user.role in HOUSEHOLD_ROLES else _STAFF_IDLE_TIMEOUT_S
    )
    last_activity_at_s: float = request.session.get(LAST_ACTIVITY_AT_KEY, signed_in_at_s)
    return time.time() > min(
        signed_in_at_s + settings.SESSION_COOKIE_AGE, last_activity_at_s + idle_timeout_s
    )


def _record_activity(request: HttpRequest) -> None:
    """Restart the idle timeout, except for htmx requests: a page polls without a user present."""
    is_due = (
        time.time() - request.session.get(LAST_ACTIVITY_AT_KEY, 0) > _ACTIVITY_UPDATE_INTERVAL_S
    )
    if is_due and "HX-Request" not in request.headers:
        request.session[LAST_ACTIVITY_AT_KEY] = time.time()
        UserSession.objects.create_from_request(request)


def _require_enrollment(request: HttpRequest) -> HttpResponse | None:
    """Return the response that blocks `request`, or None if it is allowed before enrollment."""
    if request.path in map(reverse, _VIEWS_ALLOWED_BEFORE_ENROLLMENT):
        return None
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": _("Set up a second factor first.")}, status=403)
    return redirect("mfa_activate_totp")
