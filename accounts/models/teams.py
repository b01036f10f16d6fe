"""Pending and past changes to a care team's membership."""

import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models.patients import CareTeam
from accounts.models.users import User


class MembershipRequest(models.Model):
    """A clinician who has no access to `team` until approved. The row is deleted once decided."""

    class Reason(models.TextChoices):
        ADDED = "added", _("New member")
        EMAIL_CHANGED = "email_changed", _("Address changed")
        REACTIVATED = "reactivated", _("Login reactivated")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    team = models.ForeignKey(
        CareTeam, models.CASCADE, related_name="membership_requests", verbose_name=_("care team")
    )
    clinician = models.ForeignKey(
        User, models.CASCADE, related_name="membership_requests", verbose_name=_("clinician")
    )
    reason = models.CharField(_("reason"), max_length=16, choices=Reason)
    previous_email = models.EmailField(blank=True)
    requester_email = models.EmailField(_("requested by"), blank=True)
    requested_at = models.DateTimeField(_("requested"), default=timezone.now)

    class Meta:
        ordering = ("requested_at",)
        verbose_name = _("pending team member")
        constraints = (
            models.UniqueConstraint(fields=["team", "clinician"], name="one_membership_request"),
        )

    def __str__(self) -> str:
        return f"Membership request {self.pk}"


class TeamEvent(models.Model):
    """A change that a team's clinicians can see. It copies email addresses, which can change."""

    class Kind(models.TextChoices):
        ADDED = "added", _("Added to a team with no patients")
        APPROVED = "approved", _("Approved")
        DECLINED = "declined", _("Declined")
        RECOVERED = "recovered", _("Admitted without a clinician's approval")
        REMOVED = "removed", _("Removed")
        DEACTIVATED = "deactivated", _("Deactivated")
        REACTIVATED = "reactivated", _("Reactivated")
        EMAIL_CHANGED = "email_changed", _("Address changed")
        SECOND_FACTOR_RESET = "second_factor_reset", _("Second factor reset")

    team = models.ForeignKey(
        CareTeam, models.CASCADE, related_name="events", verbose_name=_("care team")
    )
    kind = models.CharField(_("change"), max_length=24, choices=Kind)
    clinician_email = models.EmailField(_("clinician"))
    actor_email = models.EmailField(_("by"), blank=True, help_text="Empty for a command.")
    created_at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        ordering = ("-id",)
        verbose_name = _("team change")

    def __str__(self) -> str:
        return f"Team event {self.pk}"
