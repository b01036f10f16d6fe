"""Build classifier predictions for the tests of evaluation metrics."""

from ml.core.gait_type import GaitType
from ml.evaluation.metrics import Prediction


def create_predictions(true_label, predicted_labels, *, subject_count=None):
    """Return GIST predictions, by default each of its own subject. None is a rejected recording."""
    subject_count = subject_count or len(predicted_labels)
    return [
        Prediction(
            f"gist-{index % subject_count:02}",
            true_label,
            "gist",
            GaitType(label, {}) if label else None,
        )
        for index, label in enumerate(predicted_labels)
    ]
