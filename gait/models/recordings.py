"""Uploaded videos: recordings, resumable uploads, and the storage keys of their files."""

import uuid
from datetime import date, timedelta
from typing import Any, Self

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Patient, User
from gait.models.conditions import Aid, Assistance, Conditions, Footwear, Medication, Pace


class RecordingStatus(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    ANALYZING = "analysing", _("Analysing")
    DONE = "done", _("Ready")
    REFUSED = "refused", _("Not measured")
    FAILED = "failed", _("Analysis failed")


UNFINISHED_STATUSES = (RecordingStatus.WAITING, RecordingStatus.ANALYZING)
# The `Recording.reason_code` of an internal error. Every other code is a `RejectionReason`.
FAILURE_REASON_CODE = "failed"


def get_patient_prefix(patient_id: uuid.UUID) -> str:
    """Return the storage prefix of all of a patient's files.

    Erasure deletes the whole prefix, including files that a crash left without a database row.
    """
    return f"{patient_id.hex[:2]}/{patient_id.hex}"


def build_file_key(instance: Any, name: str) -> str:
    """Return the storage key of a recording's or assessment's file, under the recording's ID."""
    recording = getattr(instance, "recording", instance)
    return f"{get_patient_prefix(recording.patient_id)}/{recording.pk.hex}/{name}"


class RecordingQuerySet(models.QuerySet["Recording"]):
    def exclude_retracted(self) -> Self:
        return self.filter(retracted_at=None)

    def exclude_duplicates(self) -> Self:
        return self.filter(duplicate_of=None)

    def filter_assessed(self) -> Self:
        return self.filter(assessment__isnull=False)

    def filter_unfinished(self) -> Self:
        """Keep the recordings whose analysis is waiting or running."""
        return self.filter(status__in=UNFINISHED_STATUSES)

    def exclude_unfinished(self) -> Self:
        return self.exclude(status__in=UNFINISHED_STATUSES)


class Recording(models.Model):
    """An uploaded video, with its metadata and the state of its analysis."""

    class DateSource(models.TextChoices):
        """Where `walked_at` came from: the upload time, the video's metadata, or a user."""

        UPLOAD = "upload"
        VIDEO = "video"
        TYPED = "typed"
        UNKNOWN = "unknown"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    patient = models.ForeignKey(Patient, models.PROTECT, related_name="recordings")
    uploaded_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    uploaded_at = models.DateTimeField(default=timezone.now)
    walked_at = models.DateTimeField(default=timezone.now)
    dated_by = models.CharField(max_length=8, choices=DateSource, default=DateSource.UPLOAD)
    filmed_at = models.DateTimeField(
        null=True, help_text="The creation time in the video's metadata."
    )
    is_import = models.BooleanField(
        default=False,
        help_text="Whether this is a historical video, which raises no alert or mail.",
    )
    height_cm = models.FloatField(null=True, help_text="The patient's height for the analysis.")

    aid = models.CharField(max_length=16, choices=Aid, blank=True)
    footwear = models.CharField(max_length=16, choices=Footwear, blank=True)
    help = models.CharField(max_length=16, choices=Assistance, blank=True)
    pace = models.CharField(max_length=16, choices=Pace, blank=True)
    medication = models.CharField(max_length=16, choices=Medication, blank=True)
    fell = models.BooleanField(
        null=True, help_text="Whether the patient fell since the previous recording."
    )
    suddenly_worse = models.BooleanField(null=True)

    original = models.FileField(upload_to=build_file_key, blank=True)
    original_name = models.CharField(max_length=255)
    digest = models.CharField(max_length=64, blank=True, help_text="The original's SHA-256.")
    playback = models.FileField(upload_to=build_file_key, blank=True)
    status = models.CharField(
        max_length=16, choices=RecordingStatus, default=RecordingStatus.WAITING
    )
    attempts = models.PositiveSmallIntegerField(default=0)
    reason_code = models.CharField(max_length=32, blank=True)
    reason_message = models.TextField(blank=True)
    question = models.JSONField(
        default=dict, help_text="The latest clarification that the analysis requested."
    )
    answers = models.JSONField(default=dict)
    corrections = models.JSONField(
        default=dict, help_text="Field values that take effect once a re-analysis succeeds."
    )
    candidates = models.FileField(upload_to=build_file_key, blank=True)
    asked_tracks = models.FileField(
        upload_to=build_file_key,
        blank=True,
        help_text="The pose tracks that the question is about.",
    )

    assessment = models.ForeignKey(
        "Assessment", models.SET_NULL, null=True, related_name="+", help_text="The newest version."
    )
    released = models.ForeignKey(
        "Assessment",
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="The version whose review the patient may read.",
    )
    fulfilled_request = models.JSONField(
        default=dict, help_text="The fields of the walk request before this recording fulfilled it."
    )
    is_baseline = models.BooleanField(default=False)
    excluded_because = models.CharField(max_length=255, blank=True)
    duplicate_of = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="The earlier recording of which this is a re-encoded copy.",
    )
    retracted_at = models.DateTimeField(null=True)
    refiled_to = models.ForeignKey(
        Patient,
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="The patient that a retracted recording shows.",
    )
    video_deleted_at = models.DateTimeField(null=True)

    objects = RecordingQuerySet.as_manager()

    class Meta:
        ordering = ("-walked_at", "id")
        indexes = (
            models.Index(fields=["patient", "-walked_at"]),
            models.Index(fields=["-walked_at", "id"], name="newest_walks"),
            # Allows an index-only scan when counting the recordings of many patients.
            models.Index(
                fields=["id", "patient"], name="standing", condition=models.Q(retracted_at=None)
            ),
            models.Index(
                fields=["id"], name="failed", condition=models.Q(reason_code=FAILURE_REASON_CODE)
            ),
            models.Index(
                fields=["uploaded_at"], name="with_video", condition=models.Q(video_deleted_at=None)
            ),
            models.Index(
                fields=["uploaded_at"],
                name="unfinished",
                condition=models.Q(status__in=UNFINISHED_STATUSES),
            ),
        )
        constraints = (
            models.UniqueConstraint(
                fields=["patient", "digest"],
                name="each_video_once",
                condition=models.Q(retracted_at=None) & ~models.Q(digest=""),
            ),
        )

    def __str__(self) -> str:
        return f"Recording {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("gait:recording_detail", args=[self.pk])

    @property
    def conditions(self) -> Conditions:
        return Conditions(
            aid=self.aid,
            footwear=self.footwear,
            help=self.help,
            pace=self.pace,
            medication=self.medication,
        )

    @property
    def is_unfinished(self) -> bool:
        return self.status in UNFINISHED_STATUSES

    @property
    def is_excluded(self) -> bool:
        return bool(self.excluded_because)

    @property
    def is_undated(self) -> bool:
        return self.dated_by == self.DateSource.UNKNOWN

    @property
    def walked_on(self) -> date | None:
        """The recording date in the clinic's time zone, or None if it is unknown."""
        time_zone = timezone.get_default_timezone()
        return None if self.is_undated else timezone.localdate(self.walked_at, time_zone)

    @property
    def has_earlier_camera_date(self) -> bool:
        """Whether release 0.4 or earlier dated this by its upload despite an older `filmed_at`."""
        offset = self.walked_at - (self.filmed_at or self.walked_at)
        return self.dated_by == self.DateSource.UPLOAD and offset > timedelta(days=2)

    @property
    def open_question(self) -> dict[str, Any] | None:
        """The clarification request that a user can answer, if any.

        It stays open if an answer led to a rejection, so that the answer can be corrected.
        """
        is_open = self.status == RecordingStatus.REFUSED and self.original and not self.retracted_at
        return self.question if self.question and is_open else None


class FailedAnalysis(Recording):
    """A proxy that gives failed recordings their own list in the admin site."""

    class Meta:
        proxy = True
        verbose_name = _("failed analysis")
        verbose_name_plural = _("failed analyses")


class Upload(models.Model):
    """A resumable upload. The video arrives in parts, so a dropped connection loses only one."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    key = models.CharField(
        max_length=128, help_text="The client's identifier of the file, for resuming."
    )
    name = models.CharField(max_length=255)
    size = models.BigIntegerField()
    received = models.BigIntegerField(default=0)
    parts = models.JSONField(default=list)
    details = models.JSONField(default=dict, help_text="A serialized `UploadMetadata`.")
    alerts = models.JSONField(
        default=list, help_text="The IDs of the alerts that the metadata raised."
    )
    touched_at = models.DateTimeField(auto_now=True)
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="+")
    was_duplicate = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Upload {self.pk}"
