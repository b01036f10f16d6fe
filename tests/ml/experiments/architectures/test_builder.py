import keras
import numpy as np
import pytest

from ml.experiments.architectures.builder import build_network, count_trainable_parameters
from ml.experiments.architectures.config import ArchitectureConfig

pytestmark = pytest.mark.slow


def test_finetuned_vgg19_has_the_published_parameter_count():
    with keras.StatelessScope(initialize_variables=False):
        model = build_network(ArchitectureConfig("vgg19-finetuned", 224))
    assert count_trainable_parameters(model) == 139_330_565
    # Discard the deferred variables, which Keras would otherwise initialize later.
    keras.backend.clear_session()


def test_cnn_lstm_depends_on_frame_order_but_not_on_the_rest_of_the_batch():
    keras.utils.set_random_seed(0)
    model = build_network(ArchitectureConfig("cnn-lstm", 32, frame_count=3))
    first, second = np.random.default_rng(0).random((2, 3, 32, 32, 3))
    logits = np.asarray(model(np.array([first, first[::-1], second])))
    assert abs(logits[0] - logits[1]).max() > 0.001
    np.testing.assert_allclose(model(second[None])[0], logits[2], atol=1e-5)
