"""Patients, their height measurements and their care teams."""

import unicodedata
import uuid
from datetime import date
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models.users import Role, User
from accounts.signals.definitions import patient_loaded

# Characters that NFKD does not decompose into an ASCII character and a combining mark.
_ASCII_FOLDING = str.maketrans("\u0142\u00f8\u0111\u0131\u0127\u2019", "lodih'")


def normalize_search_text(text: str) -> str:
    """Return `text` case-folded and without diacritics, for accent-insensitive search."""
    decomposed = unicodedata.normalize("NFKD", text).casefold().translate(_ASCII_FOLDING)
    return "".join(character for character in decomposed if not unicodedata.combining(character))


class CareTeam(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(_("name"), max_length=255)
    clinicians = models.ManyToManyField(
        User, related_name="care_teams", blank=True, limit_choices_to={"role": Role.CLINICIAN}
    )

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


def validate_past_date(day: date) -> None:
    if not date(1900, 1, 1) <= day <= timezone.localdate():
        raise ValidationError(_("Enter a date between 1900 and today."))


class Patient(models.Model):
    class Sex(models.TextChoices):
        FEMALE = "female", _("Female")
        MALE = "male", _("Male")
        UNSTATED = "unstated", _("Other or not stated")

    class Side(models.TextChoices):
        LEFT = "left", _("Left")
        RIGHT = "right", _("Right")
        BOTH = "both", _("Both")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.OneToOneField(User, models.SET_NULL, null=True, blank=True)
    carers = models.ManyToManyField(User, related_name="cares_for", blank=True)
    care_team = models.ForeignKey(CareTeam, models.PROTECT, related_name="patients")
    name = models.CharField(_("name"), max_length=200)
    birth_date = models.DateField(_("birth date"), validators=[validate_past_date])
    sex = models.CharField(_("sex"), max_length=16, choices=Sex)
    height_cm = models.FloatField(
        _("height in cm"),
        null=True,
        blank=True,
        validators=[MinValueValidator(50), MaxValueValidator(250)],
        help_text=_("Without it, walks have no speed or step length in metres."),
    )
    record_number = models.CharField(_("record number"), max_length=64)
    diagnosis = models.CharField(
        _("diagnosis"), max_length=255, blank=True, help_text=_("Only clinicians see this.")
    )
    affected_side = models.CharField(_("affected side"), max_length=8, choices=Side, blank=True)
    films_at_home = models.BooleanField(
        _("Cleared to film at home"),
        default=False,
        help_text=_("Tick this once you judge it safe. Until then only clinicians add walks."),
    )
    is_synthetic = models.BooleanField(default=False, editable=False)
    search_text = models.TextField(default="", editable=False)

    class Meta:
        ordering = ("name", "id")
        constraints = (
            models.UniqueConstraint(
                Lower("record_number"),
                name="one_patient_a_record_number",
                violation_error_message=_("Another patient has this record number."),
            ),
        )

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.update_search_text()
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("gait:patient_detail", args=[self.pk])

    @classmethod
    def from_db(cls, *args: Any, **kwargs: Any) -> Self:
        """Send `patient_loaded`, from which the audit trail learns whom a request has read."""
        patient = super().from_db(*args, **kwargs)
        patient_loaded.send(Patient, instance=patient)
        return patient

    def get_consent(self, purpose: str) -> bool | None:
        """Return the latest answer for `purpose`, or None if the patient was never asked."""
        return self.consents.filter(purpose=purpose).values_list("is_given", flat=True).first()

    def update_search_text(self) -> None:
        """Recompute `search_text`. Call it before `bulk_create`, which bypasses `save`."""
        self.search_text = normalize_search_text(
            f"{self.name} {self.record_number} {self.birth_date}"
        )

    @property
    def login_email(self) -> str:
        return self.user.email if self.user else ""

    @property
    def age(self) -> int:
        return self.get_age_on(timezone.localdate())

    def get_age_on(self, day: date) -> int:
        """Return the age on `day`, in completed years."""
        birth_date = self.birth_date
        is_before_birthday = (day.month, day.day) < (birth_date.month, birth_date.day)
        return day.year - birth_date.year - is_before_birthday


class HeightMeasurement(models.Model):
    """A patient's height on one day. A child's recordings are scaled by these."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="heights")
    measured_on = models.DateField(default=timezone.localdate)
    height_cm = models.FloatField()

    class Meta:
        ordering = ("measured_on",)
        constraints = (
            models.UniqueConstraint(fields=["patient", "measured_on"], name="one_height_per_day"),
        )

    def __str__(self) -> str:
        return f"Height measurement {self.pk}"
