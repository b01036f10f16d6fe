import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ml.classifier.inputs import FEATURE_EXTRACTORS, preprocess_images
from ml.classifier.network import Network
from ml.classifier.serialization import load_classifier
from ml.core.gait_type import CLASSES
from ml.energy_images.sei import compute_cycle_seis
from ml.segmentation.kinematics import ARM, Segment
from ml.synthetic.motion import SyntheticGait
from ml.training.pathology import simulate_pathology
from tests.support.tracks import compute_near_side_angles

NETWORK_NAMES = ["sei", "gei", "measures", "curves"]


@pytest.fixture(scope="module")
def inputs_by_network():
    """Return a batch for each network: one cycle a class, and one without arms or feet."""
    rng = np.random.default_rng(0)
    healthy_angles = compute_near_side_angles(SyntheticGait())
    cycles = [simulate_pathology(healthy_angles, label, 0.6, rng) for label in CLASSES]
    segment_angles = np.array([*cycles, healthy_angles])
    segment_angles[-1, :, ARM] = np.nan
    segment_angles[-1, :, Segment.FOOT] = np.nan
    images = preprocess_images(compute_cycle_seis(segment_angles))
    features = {name: extract(segment_angles) for name, extract in FEATURE_EXTRACTORS.items()}
    return {"sei": images, "gei": images} | features


@pytest.mark.slow
@pytest.mark.parametrize("name", NETWORK_NAMES)
def test_network_logits_match_keras(inputs_by_network, name):
    """If this fails after a change to an architecture, run `python -m ml.classifier.export`."""
    network = load_classifier().get_network(name)
    inputs = inputs_by_network[name]
    logits = network(inputs)
    assert np.isfinite(logits).all()
    np.testing.assert_allclose(logits, network.keras_model(inputs), atol=1e-4)


@pytest.mark.parametrize("name", ["sei", "measures"])
def test_network_with_added_class_keeps_other_logits(inputs_by_network, name):
    network = load_classifier().get_network(name)
    *hidden_weights, kernel, bias = network.weights
    widened = Network([*hidden_weights, np.pad(kernel, ((0, 0), (0, 1))), np.append(bias, 2)])
    inputs = inputs_by_network[name]
    logits = widened(inputs)
    np.testing.assert_allclose(logits[:, :-1], network(inputs), atol=1e-4)
    np.testing.assert_array_equal(logits[:, -1], 2)


def test_network_after_inference_can_be_pickled(inputs_by_network):
    network = load_classifier().get_network("measures")
    expected = network(inputs_by_network["measures"])
    restored = pickle.loads(pickle.dumps(network))
    np.testing.assert_array_equal(restored(inputs_by_network["measures"]), expected)


@pytest.mark.slow
def test_network_concurrent_calls_match_sequential_calls(inputs_by_network):
    network = Network(load_classifier().get_network("sei").weights)
    images = inputs_by_network["sei"]
    with ThreadPoolExecutor(4) as executor:
        logits = np.concatenate(list(executor.map(network, images[:, None])))
    np.testing.assert_array_equal(logits, network(images))
