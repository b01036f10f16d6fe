"""Reference ranges of the measures in healthy adults. `gait-portal norms` writes norms.json."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from ml.core.subject import Subject
from ml.measures.units import get_metric_conversion
from ml.pose.skeleton import Side

NORMS_PATH = Path(__file__).with_name("norms.json")
# Gait changes little before this age.
AGE_EFFECT_START_YEARS = 60
# The ages and heights that the source studies cover. A subject's values are clamped to them.
_MAX_AGE_YEARS = 86
_MIN_HEIGHT_CM = 150
_MAX_HEIGHT_CM = 190
# By key prefix. A few steps across a room are slower and shorter than steps in a laboratory, so
# these lower limits are scaled down; see docs/measures.md.
_LOWER_LIMIT_FACTORS = {
    "speed_": 0.92,
    "cadence_": 0.96,
    "step_length_{": 0.96,
    "stride_length_": 0.96,
    "hip_range_": 0.96,
    "knee_peak_": 0.96,
    "knee_range_": 0.96,
    "foot_lift_": 0.92,
    "foot_angle_": 0.6,
}
# By key prefix. The norms are for a comfortable speed, and fast walking lifts the legs higher.
_UPPER_LIMIT_FACTORS = {"hip_peak_": 1.25, "foot_lift_": 1.15}

ReferenceBands = dict[str, dict[str, list[float]]]


@dataclass(frozen=True)
class ReferenceRange:
    low: float
    high: float

    def to_dict(self) -> dict[str, float]:
        return {"low": self.low, "high": self.high}

    @classmethod
    def from_dict(cls, data: Mapping[str, float]) -> Self:
        return cls(low=data["low"], high=data["high"])


@dataclass(frozen=True)
class Norm:
    """A linear model of one measure in healthy adults, by age, sex and height."""

    subject_count: int
    half_width: float
    """95% of healthy adults lie within this distance of their predicted value."""
    mean: float
    age_slope: float = 0
    """The change for each year above `AGE_EFFECT_START_YEARS`."""
    male_offset: float = 0
    height_slope: float = 0
    """The change for each centimeter above 170."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "people": self.subject_count,
            "spread": self.half_width,
            "mean": self.mean,
            "per_year": self.age_slope,
            "if_male": self.male_offset,
            "per_cm": self.height_slope,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            subject_count=data["people"],
            half_width=data["spread"],
            mean=data["mean"],
            age_slope=data.get("per_year", 0),
            male_offset=data.get("if_male", 0),
            height_slope=data.get("per_cm", 0),
        )

    def get_range(self, subject: Subject) -> ReferenceRange:
        """Return the 95% range for `subject`.

        An unknown age has no age effect, an unknown height is 170 cm, and the range for an unknown
        sex covers both sexes.
        """
        years = max(0, min(subject.age or 0, _MAX_AGE_YEARS) - AGE_EFFECT_START_YEARS)
        male_indicators = (0, 1) if subject.sex is None else [subject.sex == "male"]
        height_cm = min(max(subject.height_cm or 170, _MIN_HEIGHT_CM), _MAX_HEIGHT_CM)
        predictions = [
            self.mean
            + self.age_slope * years
            + self.male_offset * is_male
            + self.height_slope * (height_cm - 170)
            for is_male in male_indicators
        ]
        return ReferenceRange(
            min(predictions) - self.half_width, max(predictions) + self.half_width
        )


def get_reference_ranges(subject: Subject) -> dict[str, ReferenceRange]:
    """Return the ranges for `subject` by measure key. A child has none: the norms are adults'."""
    if subject.is_child:
        return {}
    ranges = {}
    for key_template, data in _load_norms()["measures"].items():
        laboratory_range = Norm.from_dict(data).get_range(subject)
        low = laboratory_range.low * _get_limit_factor(_LOWER_LIMIT_FACTORS, key_template)
        high = laboratory_range.high * _get_limit_factor(_UPPER_LIMIT_FACTORS, key_template)
        for side in Side:
            key, factor = get_metric_conversion(key_template.format(side=side), subject.height_cm)
            ranges[key] = ReferenceRange(low * factor, high * factor)
    return ranges


def get_reference_bands(subject: Subject) -> ReferenceBands:
    """Return, for each joint, the `low` and `high` curves that enclose 95% of healthy adults."""
    return {} if subject.is_child else dict(_load_norms()["curves"])


def _get_limit_factor(factors: Mapping[str, float], key_template: str) -> float:
    return next(
        (factor for prefix, factor in factors.items() if key_template.startswith(prefix)), 1
    )


@cache
def _load_norms() -> dict[str, Any]:
    return dict(json.loads(NORMS_PATH.read_bytes()))
