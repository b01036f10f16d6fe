import numpy as np
import pytest
from scipy.special import log_softmax

from ml.core.gait_type import CLASSES
from ml.training.calibration import fit_ensemble_weights


def test_fit_ensemble_weights_corrects_overconfidence():
    rng = np.random.default_rng(0)
    true_log_probabilities = log_softmax(rng.normal(0, 1.5, (3000, len(CLASSES))), axis=1)
    predictions = [
        ({"network": 4 * np.float32(row)[None]}, rng.choice(CLASSES, p=np.exp(row)))
        for row in true_log_probabilities
    ]
    weights = fit_ensemble_weights(predictions, ["network"]).weights
    assert weights["network"] == pytest.approx(0.25, abs=0.03)
