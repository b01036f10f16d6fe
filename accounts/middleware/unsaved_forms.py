"""Keep what a user typed when a form cannot be processed at all.

That happens after a session timeout, with a CSRF token from before a new sign-in, and when the
patient is erased or inaccessible to the user. A form is never resubmitted automatically.
"""

import re
from typing import Any, TypedDict
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from accounts.errors import AccessEndedError, ConflictError
from accounts.http import get_referring_page
from accounts.middleware.sessions import TIMED_OUT_USER_KEY

_SESSION_KEY = "unsaved_form"
_QUERY_PARAMETER = "unsaved"
# Forms under these paths hold passwords and codes, which are never stored or displayed.
_EXCLUDED_PREFIXES = ("/accounts/", "/api/")
_SEARCH_VIEWS = ("gait:home", "gait:patient_list")
_MAX_VALUE_LENGTH = 20_000
_HIDDEN_FIELD_NAMES = (
    "snapshot",
    "version",
    "amends",
    "as",
    "file_content",
    "table_digest",
    "preview_digest",
)
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class UnsavedForm(TypedDict):
    """A POST as stored in the session: its URL, the page that sent it, and its fields."""

    action: str
    origin_page: str
    fields: list[tuple[str, str]]


class UnsavedFormMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        """After the sign-in, offer the stored form to the user who typed it."""
        if not request.user.is_authenticated or _SESSION_KEY not in request.session:
            return None
        owner_id, form = request.session[_SESSION_KEY]
        is_resubmitted = request.method == "POST" and request.get_full_path() == form["action"]
        if owner_id != str(request.user.pk) or is_resubmitted:
            del request.session[_SESSION_KEY]
        elif _QUERY_PARAMETER in request.GET:
            reason = _("You were signed out before this was saved. You can send it now.")
            return _render_unsaved_form(request, form, reason, 200, can_resubmit=True)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Render a `ConflictError`, or a 404 that would lose input, with the entered values."""
        form = _read_form(request)
        if isinstance(error, Http404) and form and _get_entered_values(form):
            error = AccessEndedError()
        if isinstance(error, ConflictError):
            return _render_unsaved_form(request, form, str(error), error.status_code)
        return None

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        """Replace a POST's redirect to the sign-in page, whose `next` would be fetched with GET."""
        if request.method != "POST" or request.user.is_authenticated:
            return response
        login_paths = (reverse("account_login"), reverse("admin:login"))
        target = urlsplit(response.get("Location", ""))
        if target.path not in login_paths or not target.query or request.path in login_paths:
            return response
        form = _read_form(request)
        owner_id = request.session.get(TIMED_OUT_USER_KEY)
        # The session holds one form. A second, from another tab, stays in its own page.
        if form and owner_id and _SESSION_KEY not in request.session:
            request.session[_SESSION_KEY] = (owner_id, form)
            return redirect_to_login(f"{reverse('gait:home')}?{_QUERY_PARAMETER}")
        if form and _get_entered_values(form):
            # Whoever signs in next may be someone else, so the text stays in this page.
            return _render_unsaved_form(
                request, form, _("You are signed out."), 403, can_resubmit=True
            )
        return redirect_to_login(get_referring_page(request, reverse("gait:home")))


def handle_csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Offer a form from one of our own pages again, with a current token."""
    # Browsers set this header themselves, so another site cannot forge it.
    if request.headers.get("Sec-Fetch-Site") == "same-origin" and (form := _read_form(request)):
        message = _("This page was opened before your last sign-in, so nothing was saved yet.")
        return _render_unsaved_form(request, form, message, 403, can_resubmit=True)
    return render(request, "403_csrf.html", status=403)


def _read_form(request: HttpRequest) -> UnsavedForm | None:
    """Return the form that `request` posts, or None if it must not or need not be kept."""
    match = request.resolver_match
    if request.method != "POST" or request.path.startswith(_EXCLUDED_PREFIXES):
        return None
    if match is None or match.url_name is None or match.view_name in _SEARCH_VIEWS:
        return None
    fields = [
        (name, value)
        for name, values in request.POST.lists()
        for value in values
        if name != "csrfmiddlewaretoken" and len(value) <= _MAX_VALUE_LENGTH
    ]
    return {
        "action": request.get_full_path(),
        "origin_page": get_referring_page(request, reverse("gait:home")),
        "fields": fields,
    }


def _get_entered_values(form: UnsavedForm) -> list[tuple[str, str]]:
    """Return the (label, value) pairs that the user entered, without hidden fields and IDs."""
    return [
        (name.replace("_", " ").strip().capitalize(), value)
        for name, value in form["fields"]
        if value and name not in _HIDDEN_FIELD_NAMES and not _UUID.fullmatch(value)
    ]


def _render_unsaved_form(
    request: HttpRequest,
    form: UnsavedForm | None,
    reason: str,
    status: int,
    *,
    can_resubmit: bool = False,
) -> HttpResponse:
    context = {
        "reason": reason,
        "entered_values": _get_entered_values(form) if form else [],
        "unsaved_form": form if can_resubmit else None,
    }
    return render(request, "unsaved_form.html", context, status=status)
