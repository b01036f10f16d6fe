"""Forms for a user's own password, preferences and API tokens."""

from typing import Any, ClassVar

from allauth.account.forms import ResetPasswordForm
from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.middleware.time_zones import get_time_zone_names
from accounts.models import User
from accounts.services.users import send_password_reset


class QueuedPasswordResetForm(ResetPasswordForm):  # type: ignore[misc]
    """Queue the reset mail for a worker.

    Sending it in the request would reveal, by a delay or a failure, which addresses are registered.
    """

    def save(self, request: HttpRequest, **kwargs: Any) -> None:
        for user in self.users:
            send_password_reset(user=user)


def _get_time_zone_choices() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(get_time_zone_names())]


class PreferencesForm(forms.ModelForm[User]):
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=_get_time_zone_choices)

    class Meta:
        model = User
        fields = ("time_zone", "mail_results", "mail_reminders", "mail_alerts")
        widgets: ClassVar = {"mail_alerts": forms.RadioSelect}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["time_zone"] = str(self.instance.effective_time_zone)
        if self.instance.is_clinician:
            del self.fields["mail_reminders"]
        else:
            del self.fields["mail_alerts"]


class TokenForm(forms.Form):
    days = forms.IntegerField(label=_("Days that it lasts"), min_value=1, max_value=365, initial=90)
