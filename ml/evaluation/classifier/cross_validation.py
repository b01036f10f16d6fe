"""Score out-of-fold predictions: their calibration, and each network's contribution."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ml.classifier.ensemble import combine_predictions
from ml.core.gait_type import CLASSES, GaitType
from ml.evaluation.metrics import (
    Prediction,
    compute_balanced_accuracy_pct,
    compute_calibration_curve,
)
from ml.training.calibration import (
    compute_balanced_log_loss,
    compute_balanced_weights,
    fit_calibration,
)
from ml.training.pretraining import OutOfFoldPrediction, select_calibration_data

_MIN_PROBABILITY = 1e-4


def predict_with_nested_calibration(
    outputs: Sequence[OutOfFoldPrediction], network_names: Sequence[str]
) -> list[Prediction]:
    """Combine the outputs of `network_names` into one prediction for each of `outputs`, in order.

    Each fold's ensemble weights are fitted on the other folds.
    """
    outputs = [_select_networks(output, network_names) for output in outputs]
    calibrations = {}
    for fold in {output.fold for output in outputs}:
        other_folds = [output for output in outputs if output.fold != fold]
        calibrations[fold] = fit_calibration(select_calibration_data(other_folds))
    predictions = []
    for output in outputs:
        gait_type = None
        if output.log_probabilities:
            gait_type = combine_predictions(
                output.log_probabilities,
                calibrations[output.fold],
                is_in_distribution=output.is_in_distribution,
            )
        example = output.example
        predictions.append(
            Prediction(example.subject_id, example.true_label, example.collection, gait_type)
        )
    return predictions


def compute_reliability(
    outputs: Sequence[OutOfFoldPrediction], predictions: Sequence[Prediction]
) -> dict[str, Any]:
    """Compare the top label's class-balanced accuracy with its predicted probability."""
    gait_types, true_labels = _select_scorable(outputs, predictions)
    confidences = np.array([gait_type.ranked_probabilities[0][1] for gait_type in gait_types])
    is_correct = [
        gait_type.top_label == true_label
        for gait_type, true_label in zip(gait_types, true_labels, strict=True)
    ]
    return compute_calibration_curve(confidences, is_correct, compute_balanced_weights(true_labels))


def score_predictions(
    outputs: Sequence[OutOfFoldPrediction], predictions: Sequence[Prediction]
) -> dict[str, float]:
    """Return the balanced accuracy in percent, as "right", and the balanced "log_loss"."""
    gait_types, true_labels = _select_scorable(outputs, predictions)
    predicted_labels = [gait_type.label for gait_type in gait_types]
    probabilities = np.array(
        [[gait_type.probabilities[label] for label in CLASSES] for gait_type in gait_types]
    )
    log_loss = compute_balanced_log_loss(np.log(probabilities.clip(_MIN_PROBABILITY)), true_labels)
    return {
        "right": round(compute_balanced_accuracy_pct(true_labels, predicted_labels)),
        "log_loss": round(log_loss, 2),
    }


def _select_networks(output: OutOfFoldPrediction, names: Sequence[str]) -> OutOfFoldPrediction:
    if not output.log_probabilities:
        return output
    selected = {name: output.log_probabilities[name] for name in names}
    return replace(output, log_probabilities=selected)


def _select_scorable(
    outputs: Sequence[OutOfFoldPrediction], predictions: Sequence[Prediction]
) -> tuple[list[GaitType], list[str]]:
    """Return the gait types and target classes of the accepted whole-body recordings."""
    gait_types = []
    true_labels = []
    for output, prediction in zip(outputs, predictions, strict=True):
        if prediction.gait_type and output.example.target_class and not output.example.is_legs_only:
            gait_types.append(prediction.gait_type)
            true_labels.append(output.example.target_class)
    return gait_types, true_labels
