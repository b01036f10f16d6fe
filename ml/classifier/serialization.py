"""Save and load a classifier. Its files hold only arrays, JSON and a PNG, never executable code."""

import hashlib
import json
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np

from ml.classifier.classifier import Classifier
from ml.classifier.ensemble import ENSEMBLE, EnsembleWeights
from ml.classifier.model_card import (
    CARD_FILE_NAME,
    FORMAT_VERSION,
    PRETRAINED_MODEL_DIRECTORY,
    TYPICAL_SEI_FILE_NAME,
    ModelCard,
    get_evidence_levels,
    load_model_card,
)
from ml.classifier.network import Network, to_float16
from ml.classifier.out_of_distribution import OutOfDistributionDetector
from ml.core.arrays import FloatArray
from ml.energy_images.files import encode_png

WEIGHTS_FILE_NAME = "weights.npz"


def save_classifier(
    classifier: Classifier, model_directory: Path, typical_sei: FloatArray, card: ModelCard
) -> None:
    """Write the weights, `typical_sei`, and `card` merged with the entries that inference needs."""
    model_directory.mkdir(parents=True, exist_ok=True)
    inference_card, weights = serialize_classifier(classifier)
    (model_directory / WEIGHTS_FILE_NAME).write_bytes(weights)
    (model_directory / TYPICAL_SEI_FILE_NAME).write_bytes(encode_png(typical_sei))
    (model_directory / CARD_FILE_NAME).write_text(
        json.dumps(inference_card | card, indent=1, ensure_ascii=False) + "\n", "utf-8"
    )


def serialize_classifier(classifier: Classifier) -> tuple[ModelCard, bytes]:
    """Return the model card entries that inference needs, and the contents of the weights file."""
    arrays = {
        f"{name}/{index}": array
        for name in classifier.calibration
        if name != ENSEMBLE
        for index, array in enumerate(classifier.get_network(name).weights)
    }
    arrays |= {
        f"prototypes/{name}": detector.prototypes
        for name, detector in classifier.ood_detectors.items()
    }
    float16_arrays = {key: to_float16(array) for key, array in arrays.items()}
    buffer = BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **float16_arrays)
    card = {
        "format_version": FORMAT_VERSION,
        "classes": classifier.classes,
        "version": compute_model_version(buffer.getvalue()),
        "calibration": {
            name: ensemble_weights.to_dict()
            for name, ensemble_weights in classifier.calibration.items()
        },
        "familiar_within": {
            name: detector.threshold for name, detector in classifier.ood_detectors.items()
        },
    }
    return card, buffer.getvalue()


@cache
def load_classifier(model_directory: Path = PRETRAINED_MODEL_DIRECTORY) -> Classifier:
    card = load_model_card(model_directory)
    return deserialize_classifier(card, (model_directory / WEIGHTS_FILE_NAME).read_bytes())


def deserialize_classifier(card: ModelCard, weights: bytes) -> Classifier:
    """Build a classifier from `card` and the weights file. Each network loads on first use."""

    @cache
    def load_network(name: str) -> Network:
        with np.load(BytesIO(weights), allow_pickle=False) as arrays:
            return Network(arrays[key] for key in arrays if key.startswith(f"{name}/"))

    with np.load(BytesIO(weights), allow_pickle=False) as arrays:
        ood_detectors = {
            name: OutOfDistributionDetector(
                arrays[f"prototypes/{name}"].astype(np.float32), threshold
            )
            for name, threshold in card["familiar_within"].items()
        }
    calibration = {
        name: EnsembleWeights.from_dict(data) for name, data in card["calibration"].items()
    }
    return Classifier(
        load_network,
        calibration,
        ood_detectors,
        evidence=get_evidence_levels(card),
        version=card["version"],
        classes=tuple(card["classes"]),
    )


def compute_model_version(weights: bytes) -> str:
    """Return the version string of a model, which is a hash of its weights file."""
    return f"gait-cnn {hashlib.sha256(weights).hexdigest()[:12]}"
