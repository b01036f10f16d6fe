"""The kinds of mail, with each kind's text and the preference that enables it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import AlertFrequency, User

_DEFAULT_BUTTON_LABEL = _("Open Gait Portal")
_DEFAULT_FOOTER = _("You can choose which mails you get under Account.")


class MailKind(StrEnum):
    INVITATION = "invitation"
    PASSWORD_RESET = "password_reset"
    ACCESS_GIVEN = "access_given"
    RESULT_READY = "result_ready"
    RETAKE_NEEDED = "retake_needed"
    RELEASED = "released"
    REMINDER = "reminder"
    ALERT = "alert"
    DIGEST = "digest"
    REPORT = "report"
    SECURITY = "security"
    OVERSIGHT = "oversight"
    CONSENT_CHANGED = "consent_changed"
    ERASURE_DECLINED = "erasure_declined"
    ERASED = "erased"


@dataclass(frozen=True)
class EmailTemplate:
    """The text of one kind of mail. An empty `button` label omits the link."""

    subject: StrOrPromise
    text: StrOrPromise
    button: StrOrPromise = _DEFAULT_BUTTON_LABEL
    footer: StrOrPromise = _DEFAULT_FOOTER
    is_enabled_for: Callable[[User], bool] = lambda user: True


_PASSWORD_LINK_FOOTER = _(
    "The link works once, for three days. If you did not expect this mail, ignore it."
)
EMAIL_TEMPLATES = {
    MailKind.INVITATION: EmailTemplate(
        _("Your invitation to Gait Portal"),
        _("An account is ready for you. Choose a password to open it."),
        _("Choose a password"),
        _PASSWORD_LINK_FOOTER,
    ),
    MailKind.PASSWORD_RESET: EmailTemplate(
        _("A new password for Gait Portal"),
        _("Someone asked to reset your password. If it was you, choose a new one."),
        _("Choose a password"),
        _PASSWORD_LINK_FOOTER,
    ),
    MailKind.ACCESS_GIVEN: EmailTemplate(
        _("A record was opened to you in Gait Portal"), _("Sign in as usual to see it.")
    ),
    MailKind.RESULT_READY: EmailTemplate(
        _("A result is ready in Gait Portal"),
        _("Sign in to see it."),
        is_enabled_for=lambda user: user.mail_results,
    ),
    MailKind.RETAKE_NEEDED: EmailTemplate(
        _("An upload to Gait Portal needs your attention"),
        _("Sign in to see why, and what to do."),
        is_enabled_for=lambda user: user.mail_results,
    ),
    MailKind.RELEASED: EmailTemplate(
        _("A report is ready in Gait Portal"),
        _("Sign in to read it."),
        is_enabled_for=lambda user: user.mail_results,
    ),
    MailKind.REMINDER: EmailTemplate(
        _("A reminder from Gait Portal"),
        _("Something is due. Sign in to see what."),
        is_enabled_for=lambda user: user.mail_reminders,
    ),
    MailKind.ALERT: EmailTemplate(
        _("A record in Gait Portal needs attention"),
        _("Sign in to see why."),
        is_enabled_for=lambda user: user.mail_alerts == AlertFrequency.AT_ONCE,
    ),
    MailKind.DIGEST: EmailTemplate(
        _("Today's worklist in Gait Portal"),
        _("Some records need attention. Sign in to see which."),
        is_enabled_for=lambda user: user.mail_alerts == AlertFrequency.DAILY,
    ),
    MailKind.SECURITY: EmailTemplate(
        _("Your sign-in to Gait Portal has changed"),
        _("Your password, second factor, address or access was changed."),
        footer=_("If you did not expect this, tell the clinic at once."),
    ),
    MailKind.OVERSIGHT: EmailTemplate(
        _("Something in Gait Portal needs your review"),
        _("Sign in to see what."),
        footer=_("These mails cannot be switched off."),
    ),
    MailKind.CONSENT_CHANGED: EmailTemplate(
        _("Your consent in Gait Portal was changed"),
        _("Someone answered for you. Sign in to see who, and to change the answers if you wish."),
        footer=_("If you did not expect this, tell the clinic at once."),
    ),
    MailKind.ERASURE_DECLINED: EmailTemplate(
        _("Your record in Gait Portal was not erased"),
        _("The clinic has reviewed the request to erase it. Sign in to read why it is kept."),
        footer=_("If you have questions, contact the clinic."),
    ),
    MailKind.ERASED: EmailTemplate(
        _("Your record in Gait Portal was erased"),
        _("The clinic has erased your record, with your videos and results."),
        button="",
        footer=_("If you have questions, contact the clinic."),
    ),
    MailKind.REPORT: EmailTemplate(
        _("A report was sent to you through Gait Portal"),
        _("A clinician has sent you a confidential report."),
        _("Open the report"),
        _("The link expires. Do not pass it on. If you did not expect this mail, delete it."),
    ),
}
