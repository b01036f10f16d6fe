"""The gait type classes, and the classifier's prediction for one input."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self, TypedDict

from ml.core.translation import _

UNCERTAIN = "uncertain"
BOTH_SIDES = "both"
CLASSES = ("normal", "scissor", "spastic", "steppage", "propulsive", "other")
ASSOCIATED_CONDITIONS = {
    "scissor": _("spastic diplegia, as in cerebral palsy"),
    "spastic": _("hemiplegia, as after a stroke"),
    "steppage": _("foot drop, as in peripheral neuropathy"),
    "propulsive": _("Parkinson's disease"),
}


class AbstentionReason(StrEnum):
    """Why the predicted label is `UNCERTAIN`."""

    LOW_CONFIDENCE = "low_confidence"
    CYCLES_DISAGREE = "cycles_disagree"
    OUT_OF_DISTRIBUTION = "unfamiliar"
    CHILD = "child"


class EvidenceLevel(StrEnum):
    """The strongest kind of data, from held-out subjects, in which a model recognized a class."""

    REAL = "real"
    ACTED = "acted"
    SIMULATED = "simulated"
    UNPROVEN = "unproven"
    """A clinic's model has not yet predicted it clearly above chance for enough patients."""


class NetworkContribution(TypedDict):
    """One network's part in an ensemble prediction. The keys are stored."""

    weight: float
    """The network's fraction of the total ensemble weight."""
    probabilities: dict[str, float]
    """The calibrated class probabilities of this network alone."""


@dataclass(frozen=True)
class GaitType:
    """A predicted gait type, with its class probabilities and their provenance."""

    label: str
    """A class, or `UNCERTAIN` if the classifier abstained."""
    probabilities: dict[str, float]
    side: str | None = None
    """The affected side, for a class that can be unilateral."""
    abstention_reason: str | None = None
    """An `AbstentionReason` value."""
    evidence: str | None = None
    """The model's `EvidenceLevel` value for `label`."""
    cycle_counts: dict[str, int] = field(default_factory=dict)
    """For each class, the number of gait cycles in which it was the most probable."""
    contributions: dict[str, NetworkContribution] = field(default_factory=dict)
    """By network name."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "probabilities": dict(self.probabilities),
            "side": self.side,
            "doubt": self.abstention_reason,
            "evidence": self.evidence,
            "cycles": dict(self.cycle_counts),
            "contributions": deepcopy(self.contributions),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            label=data["label"],
            probabilities=data["probabilities"],
            side=data.get("side"),
            abstention_reason=data.get("doubt"),
            evidence=data.get("evidence"),
            cycle_counts=data.get("cycles", {}),
            contributions=data.get("contributions", {}),
        )

    @property
    def ranked_probabilities(self) -> list[tuple[str, float]]:
        """(label, probability) pairs in descending order of probability."""
        return sorted(self.probabilities.items(), key=lambda item: -item[1])

    @property
    def top_label(self) -> str:
        """The most probable class, even if the classifier abstained."""
        return self.ranked_probabilities[0][0]

    @property
    def needs_confirmation(self) -> bool:
        """Whether `label` is a specific pathology that was never validated on a person."""
        is_specific = self.label not in ("normal", "other", UNCERTAIN)
        return is_specific and self.evidence not in (EvidenceLevel.REAL, EvidenceLevel.ACTED)

    def get_associated_condition(self) -> str | None:
        """Return the condition associated with `label`, or None while that needs confirmation."""
        return None if self.needs_confirmation else ASSOCIATED_CONDITIONS.get(self.label)
