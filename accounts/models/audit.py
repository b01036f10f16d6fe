"""The audit trail."""

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _

from accounts.models.users import Role


class AuditAction(models.TextChoices):
    READ = "read", _("Opened")
    LIST = "list", _("Saw in a list")
    DOWNLOAD = "download", _("Downloaded")
    CHANGE = "change", _("Changed")
    REFUSAL = "refusal", _("Was refused")
    EMERGENCY = "emergency", _("Used emergency access")
    SIGN_IN = "sign_in", _("Signed in")
    SIGN_IN_FAILED = "sign_in_failed", _("Failed to sign in")


class AuditEvent(models.Model):
    """One entry of the audit trail. A database trigger rejects updates and deletions.

    Events outlive erasure, so they identify patients and carers only by ID.
    """

    at = models.DateTimeField(_("time"), db_default=Now())
    action = models.CharField(_("action"), max_length=16, choices=AuditAction)
    actor = models.UUIDField(null=True)
    role = models.CharField(_("role"), max_length=16, choices=Role, blank=True)
    staff_email = models.EmailField(blank=True)
    ip = models.GenericIPAddressField(_("address"), null=True)
    what = models.CharField(_("what"), max_length=100, help_text="The page, request or job.")
    about = models.UUIDField(_("about"), null=True, help_text="Such as a recording or a login.")
    patients = ArrayField(models.UUIDField(), default=list)

    class Meta:
        ordering = ("-id",)
        verbose_name = _("audit event")
        verbose_name_plural = _("audit trail")
        indexes = (
            GinIndex(fields=["patients"]),
            models.Index(fields=["actor", "-id"]),
            models.Index(fields=["at"]),
        )

    def __str__(self) -> str:
        return f"Event {self.pk}"
