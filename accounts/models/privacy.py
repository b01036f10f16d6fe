"""Consent, emergency access and erasure."""

import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models.patients import Patient
from accounts.models.users import Role, User


class Consent(models.Model):
    """One answer to a consent question. The latest row for a patient and purpose applies."""

    class Purpose(models.TextChoices):
        CARE = "care", _("Keeping and analysing videos for care")
        TRAINING = "training", _("Using the walks to improve the clinic's model")

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="consents")
    purpose = models.CharField(max_length=16, choices=Purpose)
    is_given = models.BooleanField()
    recorded_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Copied from `recorded_by`, whose row is deleted when a carer is removed.
    author_name = models.CharField(max_length=254, blank=True)
    author_role = models.CharField(max_length=16, choices=Role, blank=True)
    recorded_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"Consent {self.pk}"


class EmergencyAccess(models.Model):
    """A clinician's temporary, read-only (break-glass) access to another team's patient."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="emergencies")
    clinician = models.ForeignKey(User, models.PROTECT, related_name="emergencies")
    reason = models.CharField(_("reason"), max_length=500)
    opened_at = models.DateTimeField(_("opened"), default=timezone.now)
    expires_at = models.DateTimeField(_("ends"))

    class Meta:
        ordering = ("-opened_at",)
        verbose_name = verbose_name_plural = _("emergency access")

    def __str__(self) -> str:
        return f"Emergency access {self.pk}"


class ErasureRequest(models.Model):
    """A request to erase a patient's data. After the erasure, `patient` is null."""

    class State(models.TextChoices):
        OPEN = "open", _("Awaiting review")
        DECLINED = "declined", _("Declined")
        ERASED = "erased", _("Erased")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    patient = models.ForeignKey(Patient, models.SET_NULL, null=True, related_name="erasures")
    asked_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    asked_at = models.DateTimeField(_("asked"), default=timezone.now)
    state = models.CharField(_("state"), max_length=16, choices=State, default=State.OPEN)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(_("decided"), null=True)
    answer = models.CharField(max_length=500, blank=True, help_text="Why it was declined.")
    pending_deletion_prefixes = models.JSONField(
        default=list, help_text="Storage directories that are still to be deleted."
    )

    class Meta:
        ordering = ("-asked_at",)
        constraints = (
            models.UniqueConstraint(
                fields=["patient"], name="one_open_erasure", condition=models.Q(state="open")
            ),
        )

    def __str__(self) -> str:
        return f"Erasure request {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("gait:erasure_request_review", args=[self.pk])
