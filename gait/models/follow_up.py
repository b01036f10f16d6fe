"""Alerts for the care team, and requests for a patient's next recording."""

import uuid
from datetime import date, timedelta
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Patient, User
from gait.models.recordings import Recording

OVERDUE_GRACE_PERIOD = timedelta(days=3)


class AlertReason(models.IntegerChoices):
    """Why a patient needs a clinician's attention. A lower value is more urgent."""

    FALL = 10, _("Reported a fall")
    SUDDEN_DECLINE = 15, _("Suddenly worse")
    DECLINE = 20, _("Really worse")
    INCREASED_SUPPORT = 25, _("Needs more support")
    NEW_GAIT_TYPE = 30, _("New gait type")
    UNMEASURED = 40, _("Walk could not be measured")
    ANSWERS_CHANGED = 42, _("Answers changed")
    HANDED_OVER = 45, _("Handed over to your team")
    EMERGENCY = 46, _("Opened in an emergency")
    ERASURE = 47, _("Erasure requested")
    REVIEW = 50, _("Awaiting review")
    OVERDUE = 60, _("Recording overdue")


# `resolve_alert` does not close these. They await a signed review or an erasure decision.
DECISION_REASONS = (AlertReason.REVIEW, AlertReason.ERASURE)


class AlertQuerySet(models.QuerySet["Alert"]):
    def filter_open(self) -> Self:
        return self.filter(closed_at=None)


class Alert(models.Model):
    """A worklist item for the patient's care team. It is open until `closed_at` is set."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="alerts")
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="alerts")
    reason = models.PositiveSmallIntegerField(choices=AlertReason)
    detail = models.TextField(blank=True)
    measures = models.JSONField(default=list, help_text="The keys of the measures that declined.")
    reporter_ids = models.JSONField(default=list, help_text="The users who reported the event.")
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)
    closed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    objects = AlertQuerySet.as_manager()

    class Meta:
        ordering = ("reason", "created_at")
        indexes = (
            models.Index(
                fields=["patient", "reason"], name="open_alerts", condition=models.Q(closed_at=None)
            ),
        )

    def __str__(self) -> str:
        return f"Alert {self.pk}"

    @property
    def urgency(self) -> str:
        """The CSS class of the alert's tag: "red", "amber", or "" for the default color."""
        if self.reason <= AlertReason.DECLINE:
            return "red"
        if self.reason < AlertReason.HANDED_OVER:
            return "amber"
        return ""

    @property
    def needs_decision(self) -> bool:
        return self.reason in DECISION_REASONS


class WalkRequest(models.Model):
    """A one-off or recurring request that the patient upload a recording by `due_on`."""

    class Interval(models.IntegerChoices):
        ONCE = 0, _("Once")
        WEEK = 7, _("Every week")
        TWO_WEEKS = 14, _("Every two weeks")
        FOUR_WEEKS = 28, _("Every four weeks")
        THREE_MONTHS = 91, _("Every three months")
        SIX_MONTHS = 182, _("Every six months")

    patient = models.OneToOneField(Patient, models.CASCADE, related_name="walk_request")
    due_on = models.DateField(_("due on"), default=timezone.localdate)
    every_days = models.PositiveSmallIntegerField(
        _("how often"), choices=Interval, default=Interval.ONCE
    )
    message = models.CharField(_("message to the patient"), max_length=300, blank=True)
    asked_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Request {self.pk}"

    @property
    def opens_on(self) -> date:
        """The earliest recording date that fulfills this request."""
        return self.due_on - timedelta(days=min(7, self.every_days // 2 or 7))

    def get_latest_due_date(self, today: date) -> date:
        """Return the last scheduled date up to `today`. `due_on` is the first missed date."""
        if not self.every_days or today < self.due_on:
            return self.due_on
        return today - timedelta(days=(today - self.due_on).days % self.every_days)

    @property
    def is_due(self) -> bool:
        return self.due_on <= timezone.localdate()

    @property
    def is_overdue(self) -> bool:
        return self.due_on + OVERDUE_GRACE_PERIOD < timezone.localdate()
