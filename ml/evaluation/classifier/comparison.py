"""Score a classifier on a clinic's held-out patients, so that two models can be compared.

The returned dictionaries are stored with the clinic's model, so their keys are fixed.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ml.classifier.classifier import Classifier
from ml.core.gait_type import UNCERTAIN, EvidenceLevel
from ml.evaluation.classifier.targets import is_above_chance
from ml.evaluation.metrics import (
    Prediction,
    compute_balanced_accuracy_pct,
    compute_label_rate,
    compute_rate,
)
from ml.training.reviewed_recording import ReviewedRecording

# The predictions that are not a false alarm for a healthy patient.
_NONSPECIFIC_LABELS = ("normal", "other", UNCERTAIN)


def score_classifier(
    classifier: Classifier, recordings: Sequence[ReviewedRecording]
) -> dict[str, Any]:
    """Return the metrics of `classifier` on `recordings`. An abstention counts as an error."""
    predictions = []
    predictions_by_label = defaultdict(list)
    for recording in recordings:
        gait_type = classifier.classify_walk(recording.segment_angles, recording.near_sides)
        prediction = Prediction(recording.patient_id, recording.label, "clinic", gait_type)
        predictions.append(prediction)
        predictions_by_label[recording.label].append(prediction)
    abnormal = [prediction for prediction in predictions if prediction.true_label != "normal"]
    decided = [prediction for prediction in predictions if prediction.predicted_label != UNCERTAIN]
    confidences = [
        prediction.gait_type.ranked_probabilities[0][1]
        for prediction in decided
        if prediction.gait_type
    ]
    balanced_accuracy_pct = compute_balanced_accuracy_pct(
        [prediction.true_label for prediction in predictions],
        [prediction.predicted_label for prediction in predictions],
    )
    return {
        "version": classifier.version,
        "classes": classifier.classes,
        "types": {
            label: compute_label_rate(group, [label])
            for label, group in predictions_by_label.items()
        },
        "answers": {
            label: Counter(prediction.predicted_label for prediction in group)
            for label, group in predictions_by_label.items()
        },
        "balanced": round(balanced_accuracy_pct),
        "false_alarms": compute_rate(
            predictions_by_label.get("normal", []),
            lambda prediction: prediction.predicted_label not in _NONSPECIFIC_LABELS,
        ),
        "missed": compute_label_rate(abnormal, ["normal"]),
        "uncertain": compute_label_rate(predictions, [UNCERTAIN]),
        "right_when_named": compute_rate(
            decided, lambda prediction: prediction.predicted_label == prediction.true_label
        ),
        "stated": round(100 * np.mean(confidences)) if confidences else None,
    }


def compute_clinic_evidence(
    classes: Sequence[str], scores: dict[str, Any]
) -> dict[str, dict[str, Any]]:
    """Return each class's evidence level and recall, from a result of `score_classifier`.

    The pretrained model's evidence is not inherited, because it was measured on other weights.
    """
    evidence = {}
    for label in classes:
        recall = scores["types"].get(label) or compute_label_rate([], ())
        level = EvidenceLevel.REAL if is_above_chance(recall) else EvidenceLevel.UNPROVEN
        evidence[label] = {"level": level, **recall}
    return evidence
