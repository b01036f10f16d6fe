"""Warnings about a result's limitations. They describe the recording; findings describe gait."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import radians
from statistics import fmean
from typing import Self

from ml.core.subject import Subject
from ml.measures.cycle_statistics import compute_error_multiplier
from ml.pipeline.walk import Walk
from ml.pose.skeleton import Side

_MIN_CYCLE_COUNT = 4
_MAX_MEAN_HEADING_RAD = radians(25)
_MAX_ERROR_MULTIPLIER = 1.5
_MESSAGES = {
    f"{side}_knee_hidden": (
        f"The {side} side never faced the camera for a whole stride, so its angles are less sure. "
        "A walk there and back shows both legs and both arms."
    )
    for side in Side
} | {
    "few_steps": "Few steps were steady, so the likely ranges are wide. More passes narrow them.",
    "oblique": "The walk was seen at an angle, so distances are less sure. Film square to it.",
    "noisy": "The joints were hard to follow, so the likely ranges are wide.",
    "no_heels": "These keypoints have no heels, so ankle and foot angles were not measured.",
    "no_height": "Without the walker's height, distances are given in percent of it.",
    "child": "Our norms and classifier come from adults, so a child's walk is only measured.",
    "background_walkers": "Several people walked. Check that the one measured is the patient.",
}


@dataclass(frozen=True)
class QualityWarning:
    code: str
    message: str

    def to_dict(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}

    @classmethod
    def from_dict(cls, data: Mapping[str, str]) -> Self:
        return cls(code=data["code"], message=data["message"])


def get_quality_warnings(walk: Walk, subject: Subject) -> tuple[QualityWarning, ...]:
    cycles = walk.cycles
    near_sides = {cycle.side for cycle in cycles if cycle.is_near_side}
    conditions = {f"{side}_knee_hidden": side not in near_sides for side in Side} | {
        "few_steps": len(cycles) < _MIN_CYCLE_COUNT,
        "oblique": fmean(cycle.heading_rad for cycle in cycles) > _MAX_MEAN_HEADING_RAD,
        "noisy": compute_error_multiplier(cycles) > _MAX_ERROR_MULTIPLIER,
        "no_heels": not all(cycle.has_heels for cycle in cycles),
        "no_height": subject.height_cm is None,
        "child": subject.is_child,
        "background_walkers": walk.has_other_walking_people,
    }
    return tuple(
        QualityWarning(code, _MESSAGES[code]) for code, is_met in conditions.items() if is_met
    )
