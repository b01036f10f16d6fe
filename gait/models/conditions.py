"""The conditions of a recording. Trends compare only recordings with equal conditions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from django.db import models
from django.utils.translation import gettext_lazy as _


class Aid(models.TextChoices):
    """Walking aids, in ascending order of support."""

    NONE = "none", _("No aid")
    STICK = "stick", _("One stick or crutch")
    TWO_STICKS = "two_sticks", _("Two sticks or crutches")
    ROLLATOR = "rollator", _("Wheeled walker")
    FRAME = "frame", _("Walking frame")


class Footwear(models.TextChoices):
    SHOES = "shoes", _("Shoes")
    BRACE = "brace", _("Shoes and a brace")
    SLIPPERS = "slippers", _("Slippers")
    BAREFOOT = "barefoot", _("No shoes")


class Assistance(models.TextChoices):
    """Assistance from another person, in ascending order of support."""

    NONE = "none", _("No help")
    BESIDE = "beside", _("Someone close by")
    HELD = "held", _("Someone holding on")


class Pace(models.TextChoices):
    USUAL = "usual", _("Usual pace")
    FAST = "fast", _("Fast pace")
    SLOW = "slow", _("Slow on purpose")


class Medication(models.TextChoices):
    NONE = "none", _("No medication for walking")
    ON = "on", _("Medication working (on)")
    OFF = "off", _("Medication worn off (off)")


CONDITION_CHOICES: dict[str, type[models.TextChoices]] = {
    "aid": Aid,
    "footwear": Footwear,
    "help": Assistance,
    "pace": Pace,
    "medication": Medication,
}


@dataclass(frozen=True)
class Conditions:
    """One value of each class in `CONDITION_CHOICES`, or "" if that condition is unknown."""

    aid: str = ""
    footwear: str = ""
    help: str = ""
    pace: str = ""
    medication: str = ""

    def __str__(self) -> str:
        choices_and_values = [
            (CONDITION_CHOICES[name], value) for name, value in self.to_dict().items()
        ]
        labels = [str(choices(value).label) for choices, value in choices_and_values if value]
        return " · ".join(labels) or str(_("Conditions not recorded"))

    @property
    def key(self) -> str:
        """The values joined by dots, which identifies the conditions in a series key."""
        return ".".join(self.to_dict().values())

    def to_dict(self) -> dict[str, str]:
        """Return the stored format, whose keys are also the names of `Recording`'s fields."""
        return {
            "aid": self.aid,
            "footwear": self.footwear,
            "help": self.help,
            "pace": self.pace,
            "medication": self.medication,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Parse the stored format. Every key is optional, and other keys are ignored."""
        return cls(
            aid=data.get("aid", ""),
            footwear=data.get("footwear", ""),
            help=data.get("help", ""),
            pace=data.get("pace", ""),
            medication=data.get("medication", ""),
        )

    def has_more_support_than(self, earlier: Conditions) -> bool:
        """Return whether the aid or the assistance ranks above `earlier`'s, ignoring unknowns."""
        comparisons = (
            (Aid.values, self.aid, earlier.aid),
            (Assistance.values, self.help, earlier.help),
        )
        return any(
            current and previous and scale.index(current) > scale.index(previous)
            for scale, current, previous in comparisons
        )
