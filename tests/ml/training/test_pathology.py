import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ml.classifier.features import extract_leg_features
from ml.core.gait_type import CLASSES
from ml.training.pathology import simulate_pathology
from tests.support.training_examples import HEALTHY_CYCLE


@given(seed=st.integers(0, 10**6), severity=st.floats(0.5, 1))
def test_simulate_pathology_shows_the_sign_of_each_gait_type(seed, severity):
    rng = np.random.default_rng(seed)
    healthy = extract_leg_features(HEALTHY_CYCLE[None])
    features = {
        label: extract_leg_features(simulate_pathology(HEALTHY_CYCLE, label, severity, rng)[None])
        for label in CLASSES
    }
    assert features["scissor"]["knee_at_contact"].min() > healthy["knee_at_contact"].max()
    assert np.ptp(features["spastic"]["knee_peak"] - features["spastic"]["knee_least"]) > 5
    assert features["steppage"]["hip_peak"].max() > healthy["hip_peak"].max() + 8
    assert features["propulsive"]["step"].max() < 0.7 * healthy["step"].min()
    assert features["normal"]["step"].min() > 0.55 * healthy["step"].min()
