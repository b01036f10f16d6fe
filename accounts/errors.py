"""Errors that services raise when a write no longer applies. Their messages are shown to users."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

EMAIL_IN_USE_MESSAGE = gettext_lazy("Another account uses this address.")


class ConflictError(Exception):
    """The stored state differs from the state that the request was based on."""

    status_code = 409


class StaleFormError(ConflictError):
    """The values that a form displayed have changed. `current` holds the stored ones."""

    def __init__(self, current: dict[str, str]) -> None:
        super().__init__(_("Not saved: this has changed since you opened the form."))
        self.current = current


class AccessEndedError(ConflictError):
    """The patient was erased, or the user lost access to them, after the request began."""

    status_code = 404

    def __init__(self, message: str = "") -> None:
        super().__init__(message or _("This record no longer exists, or is no longer open to you."))


class WriteForbiddenError(AccessEndedError):
    """The user was deactivated, or a consent or clearance that the write requires is missing."""

    status_code = 403
