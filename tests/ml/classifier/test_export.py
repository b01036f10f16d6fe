import numpy as np
import pytest

from ml.classifier import network as network_module
from ml.classifier.network import GRAPH_DIRECTORY, Network
from ml.classifier.serialization import load_classifier


@pytest.mark.slow
def test_export_graphs_reproduces_committed_graphs(tmp_path, monkeypatch):
    # Imported here, so that collecting the tests does not import TensorFlow.
    from ml.classifier.export import export_graphs

    export_graphs(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {
        path.name for path in GRAPH_DIRECTORY.iterdir()
    }

    rng = np.random.default_rng(0)
    cases = []
    for name in ("sei", "measures", "curves"):
        network = load_classifier().get_network(name)
        shape = (224, 224, 3) if name == "sei" else network.weights[0].shape
        inputs = rng.random((1, *shape))
        cases.append((network.weights, inputs, network(inputs)))
    monkeypatch.setattr(network_module, "GRAPH_DIRECTORY", tmp_path)
    for weights, inputs, expected in cases:
        np.testing.assert_allclose(Network(weights)(inputs), expected, atol=1e-4)
