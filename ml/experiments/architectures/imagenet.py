"""Load timm's ImageNet weights, from the Hugging Face hub or a local directory."""

from functools import cache
from pathlib import Path

import keras
from huggingface_hub import hf_hub_download
from keras import layers
from safetensors import SafetensorError, safe_open

from ml.core.arrays import FloatArray
from ml.datasets.errors import ResearchInputError
from ml.experiments.architectures.config import BACKBONE_OUTPUT_LAYER

_WEIGHTS_FILE_NAME = "model.safetensors"
# By Keras variable name.
_PYTORCH_NAMES = {
    "kernel": "weight",
    "gamma": "weight",
    "beta": "bias",
    "bias": "bias",
    "moving_mean": "running_mean",
    "moving_variance": "running_var",
}


@cache
def fetch_imagenet_weights(name: str, directory: Path | None) -> Path:
    """Return the path of timm's weights `name`. Download them only if `directory` is None."""
    relative_path = f"{name}/{_WEIGHTS_FILE_NAME}"
    if directory:
        path = directory / relative_path
        if not path.is_file():
            raise ResearchInputError(f"{path} is missing. Download timm/{name} from Hugging Face.")
        return path
    try:
        return Path(hf_hub_download(f"timm/{name}", _WEIGHTS_FILE_NAME))
    # The client also raises its HTTP library's errors, which share no base class with its own.
    except Exception as error:
        raise ResearchInputError(
            f"Could not fetch the ImageNet weights timm/{name} ({type(error).__name__}). "
            f"Save them as DIR/{relative_path} and pass --weights DIR, or choose other --models."
        ) from error


def load_imagenet_weights(model: keras.Model, path: Path) -> None:
    """Load the weights of every layer of `model` except its new classification head."""
    pretrained_layers = model.layers[:-1]
    if any(layer.name == BACKBONE_OUTPUT_LAYER for layer in model.layers):
        pretrained_layers = [layer for layer in pretrained_layers if not layer.trainable]
    try:
        with safe_open(path, "numpy") as file:
            for layer in pretrained_layers:
                for variable in layer.weights:
                    tensor = file.get_tensor(f"{layer.name}.{_PYTORCH_NAMES[variable.name]}")
                    variable.assign(_convert_to_keras_layout(tensor, layer))
    except (SafetensorError, ValueError) as error:
        message = f"{path} does not contain the weights of {model.name}: {error}"
        raise ResearchInputError(message) from error


def _convert_to_keras_layout(tensor: FloatArray, layer: keras.Layer) -> FloatArray:
    if tensor.ndim != 4:
        return tensor
    if isinstance(layer, layers.DepthwiseConv2D):
        return tensor.transpose(2, 3, 0, 1)
    kernel = tensor.transpose(2, 3, 1, 0)
    # timm stores VGG's dense layers as convolutions.
    return kernel.reshape(-1, len(tensor)) if isinstance(layer, layers.Dense) else kernel
