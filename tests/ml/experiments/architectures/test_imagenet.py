import keras
import numpy as np
import pytest
from safetensors.numpy import save_file

from ml.datasets.errors import ResearchInputError
from ml.experiments.architectures.builder import build_network
from ml.experiments.architectures.config import (
    ARCHITECTURES,
    BACKBONE_OUTPUT_LAYER,
    ArchitectureConfig,
)
from ml.experiments.architectures.imagenet import fetch_imagenet_weights, load_imagenet_weights

pytestmark = pytest.mark.slow


def test_load_imagenet_weights_reproduces_timm_features():
    try:
        path = fetch_imagenet_weights(ARCHITECTURES["mobilenetv2"].imagenet_weights_name, None)
    except ResearchInputError:
        pytest.skip("needs timm's MobileNetV2 from Hugging Face")
    model = build_network(ArchitectureConfig("mobilenetv2", 224))
    load_imagenet_weights(model, path)
    backbone = keras.Model(model.input, model.get_layer(BACKBONE_OUTPUT_LAYER).input)
    image = np.random.default_rng(0).random((1, 224, 224, 3), dtype=np.float32)
    features = np.asarray(backbone(image))
    # The expected values are from timm's `forward_features` in PyTorch.
    assert (features.mean(), features.std()) == pytest.approx((0.0181459, 0.173556), rel=1e-3)


def test_load_imagenet_weights_rejects_wrong_tensor_names_and_shapes(tmp_path):
    model = build_network(ArchitectureConfig("vgg16", 32))
    path = tmp_path / "model.safetensors"
    for tensors in ({"other": np.zeros(3)}, {"features.0.weight": np.zeros((8, 3, 3, 3))}):
        save_file(tensors, path)
        with pytest.raises(ResearchInputError, match="does not contain the weights of vgg16"):
            load_imagenet_weights(model, path)


def test_fetch_imagenet_weights_names_a_missing_local_file(tmp_path):
    with pytest.raises(ResearchInputError, match=r"vgg16\.tv_in1k/model\.safetensors is missing"):
        fetch_imagenet_weights("vgg16.tv_in1k", tmp_path)
