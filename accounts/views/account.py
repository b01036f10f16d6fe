"""Views for a user's own password, preferences and API tokens."""

from datetime import timedelta
from typing import Any

from allauth.account.decorators import reauthentication_required
from allauth.mfa.utils import is_mfa_enabled
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.authentication.password_links import RevocableTokenGenerator
from accounts.errors import AccessEndedError
from accounts.forms.account import PreferencesForm, TokenForm
from accounts.http import get_post_data
from accounts.models import User
from accounts.permissions import require_user
from accounts.services import tokens
from accounts.services.user_locks import lock_user
from accounts.services.users import handle_password_reset, update_preferences


@method_decorator(login_not_required, name="dispatch")
class ChoosePasswordView(PasswordResetConfirmView):
    """Set a password from an invitation or password-reset link."""

    template_name = "accounts/choose_password.html"
    success_url = reverse_lazy("gait:home")
    token_generator = RevocableTokenGenerator()

    @method_decorator(transaction.atomic)
    def dispatch(self, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return super().dispatch(*args, **kwargs)

    def get_user(self, uidb64: str) -> User | None:
        """Lock the row before the token is checked, since the form saves every field."""
        user = super().get_user(uidb64)
        return user and lock_user(user.pk)

    def form_valid(self, form: Any) -> HttpResponse:
        """Save the password. Sign the user in only if they have no second factor to present."""
        self.post_reset_login = not is_mfa_enabled(form.user)
        handle_password_reset(user=form.user)
        return super().form_valid(form)


def edit_preferences(request: HttpRequest) -> HttpResponse:
    form = PreferencesForm(get_post_data(request), instance=require_user(request))
    if not form.is_valid():
        return render(request, "accounts/preferences.html", {"form": form})
    update_preferences(user=form.instance, preferences=form.cleaned_data)
    messages.success(request, _("Saved."))
    return redirect("accounts:preferences")


@reauthentication_required  # type: ignore[untyped-decorator]
def manage_tokens(request: HttpRequest) -> HttpResponse:
    """List the user's API tokens. A POST creates one, whose secret is shown only once."""
    user = require_user(request)
    form = TokenForm(get_post_data(request))
    secret = None
    if form.is_valid():
        lifetime = timedelta(days=form.cleaned_data["days"])
        try:
            _token, secret = tokens.create_token(user=user, lifetime=lifetime)
        except AccessEndedError as error:
            raise PermissionDenied from error
    unexpired_tokens = tokens.get_unexpired_tokens(user).order_by("-created")
    context = {"form": form, "secret": secret, "tokens": unexpired_tokens}
    return render(request, "accounts/tokens.html", context)


@require_POST
def revoke_token(request: HttpRequest, key: str) -> HttpResponse:
    if tokens.revoke_token(user=require_user(request), token_key=key):
        messages.success(request, _("The token is revoked."))
    else:
        messages.warning(
            request, _("You have no such token. It has expired or was revoked before.")
        )
    return redirect("accounts:token_list")
