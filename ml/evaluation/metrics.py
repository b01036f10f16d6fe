"""Classification metrics for the model card, a clinic's model comparison and the experiments.

The dictionaries that these functions return are stored in model cards, so their keys are fixed.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import sqrt
from typing import Any

import numpy as np
from sklearn.metrics import accuracy_score, confusion_matrix, recall_score

from ml.core.arrays import FloatArray, IndexArray
from ml.core.gait_type import CLASSES, UNCERTAIN, GaitType

REJECTED = "refused"
PREDICTED_LABELS = (*CLASSES, UNCERTAIN, REJECTED)
_Z_95 = 1.96
_CONFIDENCE_BIN_EDGES = (0.5, 0.7, 0.9)

type Labels = Sequence[str] | IndexArray


@dataclass(frozen=True)
class Prediction:
    """The classifier's output for one labeled recording or image."""

    subject_id: str
    true_label: str
    collection: str
    gait_type: GaitType | None
    """None if the input was rejected."""

    @property
    def predicted_label(self) -> str:
        return self.gait_type.label if self.gait_type else REJECTED


def compute_rate(
    predictions: Sequence[Prediction], predicate: Callable[[Prediction], bool]
) -> dict[str, int]:
    """Return the count and percentage of `predictions` that satisfy `predicate`.

    "low" and "high" bound the 95% Wilson score interval. Its sample size is the number of subjects,
    because one subject's recordings are strongly correlated.
    """
    count = sum(map(predicate, predictions))
    subject_count = len({prediction.subject_id for prediction in predictions})
    fraction = count / max(1, len(predictions))
    low, high = _compute_wilson_interval(fraction, max(1, subject_count))
    return {
        "count": count,
        "walks": len(predictions),
        "people": subject_count,
        "percent": round(100 * fraction),
        "low": round(100 * low),
        "high": round(100 * high),
    }


def compute_label_rate(
    predictions: Sequence[Prediction], labels: Collection[str]
) -> dict[str, int]:
    """Return the rate at which the predicted label is one of `labels`."""
    return compute_rate(predictions, lambda prediction: prediction.predicted_label in labels)


def compute_confusion_rows(predictions: Sequence[Prediction]) -> list[dict[str, Any]]:
    """Return, for each pair of true label and collection, the rate of each predicted label."""

    def get_group_key(prediction: Prediction) -> tuple[str, str]:
        return prediction.true_label, prediction.collection

    rows = []
    for (true_label, collection), members in groupby(
        sorted(predictions, key=get_group_key), get_group_key
    ):
        group = list(members)
        rates = {label: compute_label_rate(group, [label]) for label in PREDICTED_LABELS}
        rows.append(
            {
                "truth": true_label,
                "collection": collection,
                "walks": len(group),
                "people": len({prediction.subject_id for prediction in group}),
                "answers": {
                    label: {key: rate[key] for key in ("count", "percent", "low", "high")}
                    for label, rate in rates.items()
                    if rate["count"]
                },
            }
        )
    return rows


def compute_confusion_matrix(
    true_indices: IndexArray, predicted_indices: IndexArray, class_count: int
) -> IndexArray:
    """Return counts as [true class, predicted class]."""
    return np.asarray(confusion_matrix(true_indices, predicted_indices, labels=range(class_count)))


def compute_accuracy_pct(true_labels: Labels, predicted_labels: Labels) -> float:
    correct_count = accuracy_score(true_labels, predicted_labels, normalize=False)
    return float(100 * correct_count / len(true_labels))


def compute_balanced_accuracy_pct(true_labels: Labels, predicted_labels: Labels) -> float:
    """Return the mean recall of the classes that occur in `true_labels`."""
    # `balanced_accuracy_score` warns about predicted labels that are never true, like "uncertain".
    classes = np.unique(true_labels)
    return float(100 * recall_score(true_labels, predicted_labels, labels=classes, average="macro"))


def compute_calibration_curve(
    confidences: FloatArray, is_correct: Sequence[bool], sample_weights: FloatArray
) -> dict[str, Any]:
    """Return the reliability diagram's "bins" and the expected calibration "error", in percent.

    scikit-learn's `calibration_curve` supports neither sample weights nor custom bin edges.
    """
    bin_indices = np.digitize(confidences, _CONFIDENCE_BIN_EDGES)
    bins = []
    calibration_error = 0.0
    for bin_index in np.unique(bin_indices):
        is_in_bin = bin_indices == bin_index
        weights = sample_weights[is_in_bin]
        confidence = np.average(confidences[is_in_bin], weights=weights)
        accuracy = np.average(np.asarray(is_correct)[is_in_bin], weights=weights)
        bins.append(
            {
                "walks": len(weights),
                "stated": round(100 * confidence),
                "right": round(100 * accuracy),
            }
        )
        calibration_error += abs(confidence - accuracy) * weights.sum() / sample_weights.sum()
    return {"bins": bins, "error": round(100 * calibration_error, 1)}


def _compute_wilson_interval(fraction: float, sample_size: int) -> tuple[float, float]:
    shrinkage = _Z_95**2 / sample_size
    center = (fraction + shrinkage / 2) / (1 + shrinkage)
    margin = sqrt(shrinkage * fraction * (1 - fraction) + shrinkage**2 / 4) / (1 + shrinkage)
    return center - margin, center + margin
