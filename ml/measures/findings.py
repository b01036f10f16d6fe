"""Findings: deviations from the reference ranges that exceed the measurement error."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from math import hypot
from typing import Literal, Self

from ml.measures.interval import Measure
from ml.measures.norms import ReferenceRange
from ml.pose.skeleton import Side


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    measure_key: str
    """The key of the measure that deviates."""

    def to_dict(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message, "measure": self.measure_key}

    @classmethod
    def from_dict(cls, data: Mapping[str, str]) -> Self:
        return cls(code=data["code"], message=data["message"], measure_key=data["measure"])


# A measure key prefix, the direction of the deviation, and the finding's code and message.
# Cadence has no rule, because healthy people often walk at a low cadence at home.
_FINDING_RULES: tuple[tuple[str, Literal["low", "high"], str, str], ...] = (
    ("speed_", "low", "slow_walk", "Walks slowly"),
    ("step_length_{side}_", "low", "short_steps_{side}", "Short {side} steps"),
    ("double_support_", "high", "long_double_support", "Long time on both feet"),
    ("step_length_asymmetry_", "low", "shorter_step_left", "Left steps shorter than right"),
    ("step_length_asymmetry_", "high", "shorter_step_right", "Right steps shorter than left"),
    ("step_time_asymmetry_", "high", "slower_step_left", "Left steps take longer than right"),
    ("step_time_asymmetry_", "low", "slower_step_right", "Right steps take longer than left"),
    ("swing_time_asymmetry_", "high", "short_stance_left", "Less time on the left leg"),
    ("swing_time_asymmetry_", "low", "short_stance_right", "Less time on the right leg"),
    ("hip_range_{side}_", "low", "stiff_hip_{side}", "Little swing at the {side} hip"),
    ("hip_peak_{side}_", "high", "high_knee_{side}", "The {side} knee lifts high"),
    ("knee_peak_{side}_", "low", "stiff_knee_{side}", "Stiff {side} knee in swing"),
    ("knee_least_{side}_", "high", "bent_knee_{side}", "The {side} knee stays bent"),
    (
        "foot_angle_{side}_",
        "low",
        "no_heel_strike_{side}",
        "The {side} foot lands flat or toe first",
    ),
    ("foot_lift_{side}_", "low", "low_foot_lift_{side}", "The {side} foot barely lifts"),
    ("foot_lift_{side}_", "high", "high_foot_lift_{side}", "The {side} foot lifts high"),
    ("trunk_lean_", "high", "stooped", "Leans forward"),
)


def detect_findings(
    measures: Mapping[str, Measure], reference_ranges: Mapping[str, ReferenceRange]
) -> tuple[Finding, ...]:
    """Return a finding for each checked measure whose whole interval is outside its range.

    A stiff knee is also detected by comparison with the other knee.
    """
    findings = []
    for (prefix_template, direction, code, message), side in product(_FINDING_RULES, Side):
        prefix = prefix_template.format(side=side)
        key = next((key for key in reference_ranges if key.startswith(prefix)), "")
        if key not in measures:
            continue
        measure = measures[key]
        reference_range = reference_ranges[key]
        if direction == "low":
            is_outside = measure.high < reference_range.low
        else:
            is_outside = measure.low > reference_range.high
        is_stiffer = key.startswith("knee_peak") and _is_stiffer_knee(
            side, measures, reference_range
        )
        finding = Finding(code.format(side=side), message.format(side=side), key)
        if (is_outside or is_stiffer) and finding not in findings:
            findings.append(finding)
    return tuple(findings)


def _is_stiffer_knee(
    side: Side, measures: Mapping[str, Measure], reference_range: ReferenceRange
) -> bool:
    """Return whether peak knee flexion on `side` is below both its range and the opposite knee's.

    The difference must exceed the root sum of squares of both margins and the range's width.
    """
    knee = measures[f"knee_peak_{side}_deg"]
    opposite_knee = measures[f"knee_peak_{side.opposite}_deg"]
    tolerance = hypot(knee.margin, opposite_knee.margin, reference_range.high - reference_range.low)
    difference = min(opposite_knee.value, reference_range.high) - knee.value
    return knee.value < reference_range.low and difference > tolerance
