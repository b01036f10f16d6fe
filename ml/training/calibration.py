"""Fit the ensemble weights that calibrate the classifier's probabilities on held-out subjects."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from ml.classifier.ensemble import ENSEMBLE, Calibration, EnsembleWeights, LogProbabilities
from ml.core.arrays import FloatArray
from ml.core.gait_type import CLASSES

# Real recordings cover only three of the six classes, so the variance of the weights is penalized.
_WEIGHT_VARIANCE_PENALTY = 0.5
_WEIGHT_BOUNDS = (0.05, 3)
_OFFSET_BOUNDS = (-1, 1)

type LabeledPredictions = Sequence[tuple[LogProbabilities, str]]
"""For each recording, the networks' log-probabilities and the true class."""


def fit_calibration(predictions: LabeledPredictions) -> Calibration:
    """Fit weights for the whole ensemble, and for each network alone."""
    network_names = list(predictions[0][0])
    calibration = {ENSEMBLE: fit_ensemble_weights(predictions, network_names)}
    return calibration | {name: fit_ensemble_weights(predictions, [name]) for name in network_names}


def fit_ensemble_weights(
    predictions: LabeledPredictions, network_names: Sequence[str]
) -> EnsembleWeights:
    """Minimize the balanced log loss over one weight per network and one logit offset.

    The offset moves the decision boundary between "propulsive" and "other", the two abnormal
    classes that have real data.
    """
    # Use float64: in float32, the optimizer's finite-difference steps would not change the loss.
    mean_log_probabilities = {
        name: np.array([outputs[name].mean(axis=0) for outputs, _ in predictions], float)
        for name in network_names
    }
    true_labels = [label for _, label in predictions]

    def unpack_parameters(parameters: FloatArray) -> EnsembleWeights:
        offset, *weights = parameters.tolist()
        return EnsembleWeights(
            dict(zip(network_names, weights, strict=True)), {"propulsive": offset, "other": -offset}
        )

    def compute_objective(parameters: FloatArray) -> float:
        logits = unpack_parameters(parameters).compute_logits(mean_log_probabilities)
        loss = compute_balanced_log_loss(log_softmax(logits, axis=1), true_labels)
        return loss + _WEIGHT_VARIANCE_PENALTY * float(parameters[1:].var())

    network_count = len(network_names)
    initial_parameters = [0, *[1 / network_count] * network_count]
    bounds = [_OFFSET_BOUNDS, *[_WEIGHT_BOUNDS] * network_count]
    solution = minimize(compute_objective, initial_parameters, bounds=bounds)
    return unpack_parameters(solution.x.round(3))


def compute_balanced_log_loss(log_probabilities: FloatArray, true_labels: Sequence[str]) -> float:
    """Return the class-balanced cross-entropy of `log_probabilities`, as [recording, class]."""
    class_indices = [CLASSES.index(label) for label in true_labels]
    log_likelihoods = log_probabilities[np.arange(len(true_labels)), class_indices]
    return -float(np.average(log_likelihoods, weights=compute_balanced_weights(true_labels)))


def compute_balanced_weights(true_labels: Sequence[str]) -> FloatArray:
    """Return sample weights that sum to 1 in each class.

    The class frequencies of a public data set do not represent those of a clinic.
    """
    class_counts = Counter(true_labels)
    return np.array([1 / class_counts[label] for label in true_labels])
