"""A validator for AUTH_PASSWORD_VALIDATORS."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import normalize_search_text

_MIN_REMAINING_LENGTH = 8
_MIN_WORD_LENGTH = 4


class SiteNamePasswordValidator:
    """Reject a password that is mostly the portal's or clinic's name, an attacker's first guess."""

    def validate(self, password: str, user: object = None) -> None:
        remainder = normalize_search_text(password)
        for word in normalize_search_text(f"gait portal clinic {settings.CLINIC_NAME}").split():
            if len(word) >= _MIN_WORD_LENGTH:
                remainder = remainder.replace(word, "")
        if len(remainder) < _MIN_REMAINING_LENGTH <= len(password):
            raise ValidationError(_("This is too close to the name of the portal or the clinic."))

    def get_help_text(self) -> str:
        return _("Do not use the name of the portal or the clinic.")
