"""Clinicians' entries in a patient's record: notes, goals, milestones and clinic tests."""

import uuid
from datetime import date, timedelta
from typing import Self

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from accounts.models import Patient, User, validate_past_date
from gait.models.conditions import Aid, Pace
from gait.models.recordings import Recording
from ml.measures.labels import Quantity, get_quantity

# How far in the future a milestone's date and a goal's deadline may be.
_MAX_EVENT_LEAD = timedelta(days=366)
_MAX_GOAL_LEAD = timedelta(days=5 * 366)
# Plausibility limits: above the fastest walking speed, and below the shortest time to rise,
# walk 6 m and sit in the Timed Up and Go (TUG).
_MAX_WALKING_SPEED_MPS = 3.5
_MIN_TUG_S = 3
# The valid range of a goal's target, keyed by the measure's stem or, as a fallback, its unit.
# Each range admits any gait but catches a wrong sign, or centimeters entered as meters.
_TARGET_RANGES: dict[str, tuple[float, float]] = {
    "m/s": (0.05, 3),
    "m": (0.01, 2.5),
    "s": (0.1, 30),
    "%": (0, 100),
    "deg": (0, 120),
    "steps/min": (10, 220),
    "step_length": (0.01, 1.3),
    "foot_lift": (0, 0.6),
    "pause_time": (0, 30),
    "stance": (10, 99),
    "swing": (1, 90),
    "trunk_lean": (-30, 90),
    "foot_angle": (-60, 60),
    "hip_extension": (-45, 45),
    "knee_least": (-30, 90),
    "ankle_peak": (-45, 45),
    "ankle_extension": (-45, 60),
    "step_length_asymmetry": (-100, 100),
    "step_time_asymmetry": (-100, 100),
    "swing_time_asymmetry": (-100, 100),
}


class EntryQuerySet[EntryT: Entry](models.QuerySet[EntryT]):
    def exclude_deleted(self) -> Self:
        return self.filter(struck_at=None)

    def soft_delete(self) -> None:
        self.exclude_deleted().update(struck_at=timezone.now())


class Entry(models.Model):
    """An append-only entry: it is never edited, and deleting it only sets `struck_at`."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="%(class)ss")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    struck_at = models.DateTimeField(null=True)

    objects = EntryQuerySet.as_manager()

    class Meta:
        abstract = True

    def validate_date_field(self, name: str, latest: date, earliest: date | None = None) -> None:
        """Raise `ValidationError` if the date field `name` is outside `earliest` to `latest`.

        `earliest` defaults to the patient's birth date.
        """
        earliest = earliest or self.patient.birth_date
        if (day := getattr(self, name)) and not earliest <= day <= latest:
            limits = {"first": date_format(earliest, "j M Y"), "last": date_format(latest, "j M Y")}
            raise ValidationError({name: _("Enter a day from %(first)s to %(last)s.") % limits})


class Note(Entry):
    """Free text about the patient, or about one recording."""

    text = models.TextField(_("note"), max_length=4000)
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="notes")

    class Meta:
        ordering = ("-created_at",)

    def __str__(self) -> str:
        return f"Note {self.pk}"


class Goal(Entry):
    """A target value for a measure, with an optional deadline (`by`) and purpose (`words`)."""

    measure = models.CharField(_("measure"), max_length=64)
    target = models.FloatField(_("target"))
    by = models.DateField(_("by"), null=True, blank=True)
    words = models.CharField(
        _("what it is for"), max_length=200, blank=True, help_text=_("The patient sees this.")
    )

    class Meta:
        ordering = ("created_at",)

    def __str__(self) -> str:
        return f"Goal {self.pk}"

    def clean(self) -> None:
        today = timezone.localdate()
        self.validate_date_field("by", today + _MAX_GOAL_LEAD, earliest=today)
        if not self.measure or self.target is None:
            return
        unit = self.quantity.unit
        minimum, maximum = _TARGET_RANGES.get(self.quantity.stem) or _TARGET_RANGES[unit]
        if not minimum <= self.target <= maximum:
            problem = _("too large") if self.target > maximum else _("too small")
            params = {"problem": problem, "low": minimum, "high": maximum, "unit": _(unit)}
            message = _("That is %(problem)s. Enter a target from %(low)g to %(high)g %(unit)s.")
            raise ValidationError({"target": message % params})

    @property
    def quantity(self) -> Quantity:
        return get_quantity(self.measure)

    @property
    def formatted_target(self) -> str:
        return self.quantity.format_with_unit(self.target)


class Milestone(Entry):
    """A dated clinical event that may explain a change in a trend."""

    class Kind(models.TextChoices):
        MEDICATION = "medication", _("Medication change")
        SURGERY = "surgery", _("Surgery")
        THERAPY = "therapy", _("Therapy")
        ILLNESS = "illness", _("Illness or injury")
        OTHER = "other", _("Other event")

    kind = models.CharField(_("kind of event"), max_length=16, choices=Kind)
    day = models.DateField(
        _("day"), default=timezone.localdate, validators=[MinValueValidator(date(1900, 1, 1))]
    )
    text = models.CharField(_("details"), max_length=200, blank=True)

    class Meta:
        ordering = ("day", "created_at")

    def __str__(self) -> str:
        return f"Milestone {self.pk}"

    def clean(self) -> None:
        self.validate_date_field("day", timezone.localdate() + _MAX_EVENT_LEAD)


class ClinicTest(Entry):
    """A 10-meter walk test or Timed Up and Go that a clinician timed with a stopwatch."""

    class Kind(models.TextChoices):
        TEN_METRES = "10mwt", _("10-metre walk")
        MIDDLE_SIX = "10mwt_6", _("10-metre walk, middle 6 m timed")
        UP_AND_GO = "tug", _("Timed Up and Go")

    kind = models.CharField(_("test"), max_length=8, choices=Kind)
    day = models.DateField(_("day"), default=timezone.localdate, validators=[validate_past_date])
    seconds = models.FloatField(
        _("seconds"), validators=[MinValueValidator(2), MaxValueValidator(600)]
    )
    aid = models.CharField(_("aid"), max_length=16, choices=Aid, default=Aid.NONE)
    pace = models.CharField(_("pace"), max_length=16, choices=Pace, default=Pace.USUAL)

    class Meta:
        ordering = ("day", "created_at")

    def __str__(self) -> str:
        return f"Test {self.pk}"

    def clean(self) -> None:
        self.validate_date_field("day", timezone.localdate())
        if not self.kind or not self.seconds:
            return
        speed_mps = self.speed_mps
        is_too_fast = speed_mps > _MAX_WALKING_SPEED_MPS if speed_mps else self.seconds < _MIN_TUG_S
        if is_too_fast:
            raise ValidationError(
                {"seconds": _("Nobody walks this test that fast. Check the time.")}
            )

    @property
    def speed_mps(self) -> float | None:
        """The mean speed over the timed distance, or None for a Timed Up and Go."""
        distances_m: dict[str, int] = {self.Kind.TEN_METRES: 10, self.Kind.MIDDLE_SIX: 6}
        return distances_m[self.kind] / self.seconds if self.kind in distances_m else None
