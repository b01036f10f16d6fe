"""Versioned analysis results, and clinicians' signed reviews of them."""

import uuid
from typing import Self

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Patient, User
from gait.models.conditions import Conditions
from gait.models.gait_type_names import get_gait_type_name
from gait.models.recordings import Recording, build_file_key
from ml.core.gait_type import ASSOCIATED_CONDITIONS, GaitType


class AssessmentQuerySet(models.QuerySet["Assessment"]):
    def filter_signed(self) -> Self:
        return self.filter(review__isnull=False)


class Assessment(models.Model):
    """One version of a recording's result. The JSON fields hold what `gait-portal analyze` prints.

    A database trigger rejects every update of a review, and of an assessment that has a review.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="assessments")
    version = models.PositiveIntegerField(default=1)
    is_amendment = models.BooleanField(
        default=False,
        help_text="Whether this version copies the previous analysis for an amended review.",
    )
    created_at = models.DateTimeField(default=timezone.now)
    walked_at = models.DateTimeField(default=timezone.now)
    is_undated = models.BooleanField(default=False)
    conditions = models.JSONField(default=dict)
    subject = models.JSONField(help_text="The height, age and sex that the analysis used.")
    versions = models.JSONField()
    events = models.JSONField()
    episodes = models.JSONField(default=list)
    measures = models.JSONField()
    usual_ranges = models.JSONField(default=dict)
    curves = models.JSONField()
    curve_bands = models.JSONField(default=dict)
    remarks = models.JSONField()
    findings = models.JSONField()
    gait_type = models.JSONField()
    explanation = models.JSONField(default=dict)
    pose_track = models.FileField(upload_to=build_file_key)
    overlay = models.FileField(upload_to=build_file_key, blank=True)
    gei = models.FileField(upload_to=build_file_key, blank=True)
    sei = models.FileField(upload_to=build_file_key)
    saliency = models.FileField(upload_to=build_file_key, blank=True)
    grad_cam = models.FileField(upload_to=build_file_key, blank=True)

    objects = AssessmentQuerySet.as_manager()

    class Meta:
        ordering = ("-walked_at", "recording_id", "-version")
        indexes = (models.Index(fields=["-walked_at"], name="newest_assessments"),)
        constraints = (
            models.UniqueConstraint(fields=["recording", "version"], name="each_version_once"),
        )

    def __str__(self) -> str:
        return f"Assessment {self.pk}"

    def get_absolute_url(self) -> str:
        recording_url = reverse("gait:recording_detail", args=[self.recording_id])
        return f"{recording_url}?version={self.version}"

    @property
    def predicted_gait_type(self) -> GaitType:
        return GaitType.from_dict(self.gait_type)

    @property
    def recording_conditions(self) -> Conditions:
        return Conditions.from_dict(self.conditions)

    @property
    def signed_review(self) -> Review | None:
        """The review, or None where the `review` accessor would raise `DoesNotExist`."""
        return getattr(self, "review", None)

    @property
    def condition(self) -> str | None:
        """The medical condition associated with the signed or, if unsigned, predicted gait type.

        A predicted gait type that has only simulated evidence has no associated condition.
        """
        if review := self.signed_review:
            return review.condition
        return self.predicted_gait_type.get_associated_condition()


class Review(models.Model):
    """A clinician's signed gait type and comment for one assessment."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    assessment = models.OneToOneField(Assessment, models.CASCADE)
    gait_type = models.CharField(max_length=32)
    side = models.CharField(max_length=8, choices=Patient.Side, blank=True)
    comment = models.TextField(blank=True, max_length=4000)
    names_condition = models.BooleanField(
        default=False, help_text="Whether a release tells the patient the type's condition."
    )
    signed_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    signed_name = models.CharField(max_length=254)
    signed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-signed_at", "id")
        indexes = (models.Index(fields=["-signed_at", "id"], name="newest_reviews"),)

    def __str__(self) -> str:
        return f"Review {self.pk}"

    def clean(self) -> None:
        if self.gait_type == "normal" and self.side:
            raise ValidationError({"side": _("A normal gait has no affected side.")})

    @property
    def title(self) -> str:
        parts = (get_gait_type_name(self.gait_type), self.get_side_display().lower())
        return ", ".join(filter(None, parts))

    @property
    def condition(self) -> str | None:
        """The medical condition associated with `gait_type`, if any."""
        return ASSOCIATED_CONDITIONS.get(self.gait_type)

    @property
    def is_released(self) -> bool:
        """Whether the patient and their carers may read this review."""
        return self.assessment.recording.released_id == self.assessment_id
