"""PDF reports that are shared by an expiring, signed link."""

import uuid

from django.core.signing import Signer
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import Patient, User
from gait.models.assessments import Assessment
from gait.models.recordings import get_patient_prefix

LINK_SIGNER = Signer(salt="shared report", sep=".")


def _build_report_key(report: SharedReport, name: str) -> str:
    return f"{get_patient_prefix(report.patient_id)}/reports/{report.pk.hex}.pdf"


class SharedReport(models.Model):
    """A snapshot of a report, so that its link discloses nothing that was added after sending."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="shared_reports")
    assessment = models.ForeignKey(
        Assessment,
        models.CASCADE,
        null=True,
        related_name="+",
        help_text="None for a progress report.",
    )
    address = models.EmailField()
    is_for_household = models.BooleanField(
        default=False, help_text="Whether the PDF is limited to released reviews."
    )
    pdf = models.FileField(upload_to=_build_report_key, blank=True)
    sent_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    sent_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)
    opened_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("-sent_at",)

    def __str__(self) -> str:
        return f"Report {self.pk}"

    @property
    def link(self) -> str:
        """The URL path, which contains the signed ID and needs no login."""
        return reverse("gait:shared_report_detail", args=[LINK_SIGNER.sign(self.pk.hex)])

    @property
    def is_open(self) -> bool:
        """Whether the link is neither revoked nor expired."""
        return not self.revoked_at and timezone.now() < self.expires_at
