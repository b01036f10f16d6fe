import numpy as np
import pytest

from ml.classifier.serialization import load_classifier
from ml.core.gait_type import CLASSES
from ml.energy_images.sei import compute_sei
from ml.synthetic.motion import SyntheticGait
from ml.training.pathology import simulate_pathology
from tests.support.tracks import compute_near_side_angles

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("faithfulness")]


@pytest.fixture(scope="module")
def faithfulness():
    # Imported here, so that collecting the tests does not import TensorFlow.
    import keras

    from ml.evaluation.classifier.faithfulness import measure_faithfulness

    keras.utils.set_random_seed(0)
    rng = np.random.default_rng(0)
    healthy_angles = compute_near_side_angles(SyntheticGait())
    seis = [
        compute_sei(simulate_pathology(healthy_angles, label, 0.6, rng)) for label in CLASSES * 3
    ]
    return measure_faithfulness(load_classifier().get_network("sei").keras_model, seis, rng)


@pytest.mark.parametrize("method", ["saliency", "grad_cam"])
def test_attribution_map_masking_top_pixels_lowers_score_most(faithfulness, method):
    scores = faithfulness[method]
    assert scores["most"] > 1.5 * max(scores["least"], scores["random"])


# Saliency is multiplied by the image, so any two saliency maps share the skeleton's shape.
@pytest.mark.parametrize(("method", "max_correlation"), [("saliency", 0.65), ("grad_cam", 0.3)])
def test_attribution_map_with_random_weights_differs(faithfulness, method, max_correlation):
    assert faithfulness[method]["untrained"] < max_correlation
