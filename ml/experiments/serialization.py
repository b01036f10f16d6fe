"""Save and load an experiment's network as safetensors and JSON, which cannot contain code."""

import json
from pathlib import Path
from typing import Any

import keras
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save_file

from ml.experiments.architectures.builder import build_network
from ml.experiments.architectures.config import ArchitectureConfig
from ml.experiments.cache import write_atomically

CARD_FILE_NAME = "network.json"
WEIGHTS_FILE_NAME = "weights.safetensors"
FORMAT_VERSION = 1
LOAD_ERRORS = (OSError, ValueError, LookupError, TypeError, SafetensorError)
"""What `load_network` raises for a missing or invalid card or weights file."""
_METADATA_KEY = "note"


def save_network(
    model: keras.Model, config: ArchitectureConfig, metadata: dict[str, Any], directory: Path
) -> None:
    """Write the weights, and a card that contains `config` and `metadata`."""
    save_variables(model.weights, directory / WEIGHTS_FILE_NAME)
    card = {"format_version": FORMAT_VERSION, "design": config.to_dict()} | metadata
    (directory / CARD_FILE_NAME).write_text(json.dumps(card, indent=1) + "\n")


def load_network(card: dict[str, Any], weights_path: Path) -> keras.Model:
    """Rebuild a saved network. `card` can select only one of the built-in architectures."""
    if card["format_version"] > FORMAT_VERSION:
        raise ValueError(f"Unsupported network format_version {card['format_version']}")
    model = build_network(ArchitectureConfig.from_dict(card["design"]))
    load_variables(model.weights, weights_path)
    return model


def save_variables(variables: list[keras.Variable], path: Path, metadata: str = "") -> None:
    """Write `variables` atomically, each under its index."""
    arrays = {
        str(index): keras.ops.convert_to_numpy(variable) for index, variable in enumerate(variables)
    }
    with write_atomically(path) as temporary_path:
        save_file(arrays, temporary_path, {_METADATA_KEY: metadata})


def load_variables(variables: list[keras.Variable], path: Path) -> None:
    """Assign to `variables` the values that `save_variables` wrote."""
    arrays = load_file(path)
    for index, variable in enumerate(variables):
        variable.assign(arrays[str(index)])


def read_metadata(path: Path) -> str:
    """Return the `metadata` that `save_variables` wrote."""
    with safe_open(path, "numpy") as file:
        return str(file.metadata()[_METADATA_KEY])
