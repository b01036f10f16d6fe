"""Clinical signs: the measures that support or contradict a predicted gait type."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from ml.core.gait_type import CLASSES, GaitType
from ml.measures.findings import Finding
from ml.measures.interval import Measure
from ml.measures.norms import ReferenceRange
from ml.pose.skeleton import Side

RangePosition = Literal["low", "high", "usual"]
"""A value's position relative to its reference range. "usual" is inside it."""

# By class: measure key prefixes, each with its expected position.
_EXPECTED_SIGNS: dict[str, tuple[tuple[str, RangePosition], ...]] = {
    "scissor": (
        ("knee_least_{side}_", "high"),
        ("knee_range_{side}_", "low"),
        ("foot_angle_{side}_", "low"),
        ("stride_length_", "low"),
        ("trunk_lean_", "high"),
    ),
    "spastic": (
        ("knee_peak_{side}_", "low"),
        ("hip_range_{side}_", "low"),
        ("foot_angle_{side}_", "low"),
        ("arm_swing_{side}_", "low"),
        ("elbow_flexion_{side}_", "high"),
    ),
    "steppage": (
        ("hip_peak_{side}_", "high"),
        ("knee_peak_{side}_", "high"),
        ("foot_lift_{side}_", "high"),
        ("foot_angle_{side}_", "low"),
    ),
    "propulsive": (
        ("stride_length_", "low"),
        ("foot_lift_{side}_", "low"),
        ("foot_angle_{side}_", "low"),
        ("arm_swing_{side}_", "low"),
        ("trunk_lean_", "high"),
    ),
}
_NORMAL_SIGN_PREFIXES = ("stride_length_", "knee_peak_{side}_", "trunk_lean_")
# The arm measures have no norms. These ranges enclose the values of the healthy training videos.
_ARM_RANGES = {"arm_swing_": ReferenceRange(12, 60), "elbow_flexion_": ReferenceRange(0, 45)}


@dataclass(frozen=True)
class Sign:
    measure_key: str
    expected: RangePosition
    """The position that the predicted gait type implies."""
    observed: RangePosition

    def to_dict(self) -> dict[str, Any]:
        return {
            "measure": self.measure_key,
            "expected": self.expected,
            "found": self.observed,
            "agrees": self.agrees,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(measure_key=data["measure"], expected=data["expected"], observed=data["found"])

    @property
    def agrees(self) -> bool:
        return self.expected == self.observed


def evaluate_signs(
    gait_type: GaitType,
    measures: Mapping[str, Measure],
    reference_ranges: Mapping[str, ReferenceRange],
    findings: Sequence[Finding],
) -> tuple[Sign, ...]:
    """Return the signs of the most probable class, even if the classifier abstained."""
    # A class that a clinic added has no known signs.
    if not gait_type.probabilities or gait_type.top_label not in CLASSES:
        return ()
    label = gait_type.top_label
    sides = [side for side in Side if side == gait_type.side] or list(Side)
    ranges = {
        key: arm_range
        for prefix, arm_range in _ARM_RANGES.items()
        for key in measures
        if key.startswith(prefix)
    }
    ranges |= reference_ranges

    def find_keys(prefix_template: str) -> list[str]:
        prefixes = tuple(prefix_template.format(side=side) for side in sides)
        return [key for key in measures if key in ranges and key.startswith(prefixes)]

    def get_position(key: str) -> RangePosition:
        if measures[key].value < ranges[key].low:
            return "low"
        return "high" if measures[key].value > ranges[key].high else "usual"

    if label in _EXPECTED_SIGNS:
        return tuple(
            Sign(key, expected, get_position(key))
            for prefix, expected in _EXPECTED_SIGNS[label]
            for key in find_keys(prefix)
        )
    # Every finding supports "other" and contradicts "normal".
    finding_keys = list(dict.fromkeys(finding.measure_key for finding in findings))
    if label == "other":
        return tuple(Sign(key, get_position(key), get_position(key)) for key in finding_keys)
    normal_keys = [key for prefix in _NORMAL_SIGN_PREFIXES for key in find_keys(prefix)]
    return tuple(
        Sign(key, "usual", get_position(key)) for key in dict.fromkeys(finding_keys + normal_keys)
    )
