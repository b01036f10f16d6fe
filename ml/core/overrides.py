"""The uploader's answers to clarification requests, which override automatic decisions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class AnalysisOverrides:
    person_number: int | None = None
    """The number of the candidate who is the patient."""
    slowdown_factor: float | None = None
    """Playback duration over real duration: 2 for half speed. 1 confirms real-time playback."""

    def to_dict(self) -> dict[str, Any]:
        return {"walker": self.person_number, "slowed_by": self.slowdown_factor}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(person_number=data.get("walker"), slowdown_factor=data.get("slowed_by"))


NO_OVERRIDES = AnalysisOverrides()
