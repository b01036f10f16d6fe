"""The mail outbox."""

import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models.users import User


class Mail(models.Model):
    """One outgoing mail. The row is kept after sending, so that `key` prevents a duplicate."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    key = models.CharField(max_length=200, unique=True)
    kind = models.CharField(max_length=32)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    address = models.EmailField(blank=True, help_text="For someone who has no login.")
    path = models.CharField(max_length=255, blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    due_at = models.DateTimeField(_("next try"), null=True, default=timezone.now, db_index=True)
    sent_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)
    error = models.CharField(_("error"), max_length=255, blank=True)

    def __str__(self) -> str:
        return f"Mail {self.pk}"

    @property
    def recipient(self) -> str:
        return self.user.email if self.user else self.address


class FailedMail(Mail):
    """A proxy that gives mail with a delivery error its own admin page."""

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = _("failed mail")
