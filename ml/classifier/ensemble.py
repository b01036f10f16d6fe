"""Combine the networks' per-cycle predictions into one calibrated gait type, or abstain."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from ml.core.arrays import FloatArray
from ml.core.gait_type import CLASSES, UNCERTAIN, AbstentionReason, GaitType, NetworkContribution

ENSEMBLE = "together"
"""The calibration key of the ensemble of all networks that classify gait cycles."""

# A class is predicted only if it is more probable than all other classes combined.
_CONFIDENCE_THRESHOLD = 0.5
# The cycles disagree if at least this fraction of them give the top class a negligible probability.
_DISAGREEING_CYCLE_FRACTION = 1 / 3
_NEGLIGIBLE_PROBABILITY = 0.05

LogProbabilities = Mapping[str, FloatArray]
"""By network name: log-probabilities as [cycle, class]."""


@dataclass(frozen=True)
class EnsembleWeights:
    """A calibrated linear combination of networks' log-probabilities."""

    weights: dict[str, float]
    """By network name: the multiplier of its log-probabilities."""
    offsets: dict[str, float] = field(default_factory=dict)
    """By class: the bias added to the weighted sum."""

    def to_dict(self) -> dict[str, Any]:
        return {"weights": dict(self.weights), "offsets": dict(self.offsets)}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(weights=data["weights"], offsets=data.get("offsets", {}))

    def compute_logits(
        self, log_probabilities: LogProbabilities, classes: Sequence[str] = CLASSES
    ) -> FloatArray:
        """Return the combined logits as [cycle, class]."""
        total = sum(weight * log_probabilities[name] for name, weight in self.weights.items())
        return np.asarray(total + np.array([self.offsets.get(label, 0) for label in classes]))


Calibration = Mapping[str, EnsembleWeights]
"""The weights for each network alone, by its name, and for `ENSEMBLE`."""


def combine_predictions(
    log_probabilities: LogProbabilities,
    calibration: Calibration,
    classes: Sequence[str] = CLASSES,
    *,
    is_in_distribution: bool = True,
) -> GaitType:
    """Return the gait type for all cycles, with the label `UNCERTAIN` if it must abstain.

    The cycles' logits are averaged rather than summed, because their errors are correlated.
    """
    calibration_key = ENSEMBLE if len(log_probabilities) > 1 else next(iter(log_probabilities))
    ensemble_weights = calibration[calibration_key]
    cycle_logits = ensemble_weights.compute_logits(log_probabilities, classes)
    probabilities = softmax(cycle_logits.mean(axis=0))
    top_index = int(probabilities.argmax())
    is_cycle_disagreeing = softmax(cycle_logits, axis=1)[:, top_index] < _NEGLIGIBLE_PROBABILITY

    abstention_reason = None
    if not is_in_distribution:
        abstention_reason = AbstentionReason.OUT_OF_DISTRIBUTION
    elif np.mean(is_cycle_disagreeing) >= _DISAGREEING_CYCLE_FRACTION:
        abstention_reason = AbstentionReason.CYCLES_DISAGREE
    elif probabilities[top_index] <= _CONFIDENCE_THRESHOLD:
        abstention_reason = AbstentionReason.LOW_CONFIDENCE

    contributions = {}
    for name, weight in ensemble_weights.weights.items():
        network_logits = calibration[name].compute_logits(log_probabilities, classes)
        contributions[name] = NetworkContribution(
            weight=round(weight / sum(ensemble_weights.weights.values()), 4),
            probabilities=label_probabilities(softmax(network_logits.mean(axis=0)), classes),
        )
    cycle_counts = Counter(classes[index] for index in cycle_logits.argmax(axis=1))
    return GaitType(
        UNCERTAIN if abstention_reason else classes[top_index],
        label_probabilities(probabilities, classes),
        abstention_reason=abstention_reason,
        cycle_counts=dict(cycle_counts.most_common()),
        contributions=contributions,
    )


def label_probabilities(probabilities: FloatArray, classes: Sequence[str]) -> dict[str, float]:
    """Return `probabilities` by class, rounded to four decimal places."""
    return {
        label: round(float(probability), 4)
        for label, probability in zip(classes, probabilities, strict=True)
    }
