import numpy as np

from ml.classifier.ensemble import ENSEMBLE, EnsembleWeights, combine_predictions
from ml.core.gait_type import CLASSES

EQUAL_CALIBRATION = {
    ENSEMBLE: EnsembleWeights({"a": 0.5, "b": 0.5}),
    "a": EnsembleWeights({"a": 1}),
    "b": EnsembleWeights({"b": 1}),
}


def create_log_probabilities(*cycle_labels):
    """Return [cycle, class], confident of each cycle's label."""
    return np.log(
        [
            [0.995 if label == cycle_label else 0.001 for label in CLASSES]
            for cycle_label in cycle_labels
        ]
    )


def test_combine_predictions_with_one_outlier_cycle_keeps_majority_label():
    cycles = create_log_probabilities("normal", "normal", "normal", "spastic")
    gait_type = combine_predictions({"a": cycles, "b": cycles}, EQUAL_CALIBRATION)
    assert (gait_type.label, gait_type.cycle_counts) == ("normal", {"normal": 3, "spastic": 1})


def test_combine_predictions_with_disagreeing_networks_abstains_and_reports_each():
    gait_type = combine_predictions(
        {"a": create_log_probabilities("other"), "b": create_log_probabilities("propulsive")},
        EQUAL_CALIBRATION,
    )
    assert (gait_type.label, gait_type.abstention_reason) == ("uncertain", "low_confidence")
    assert gait_type.contributions["b"]["probabilities"]["propulsive"] == 0.995
    assert gait_type.contributions["b"]["weight"] == 0.5
