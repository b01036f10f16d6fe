"""Load and cache the registry's models. Only workers import this module."""

from dataclasses import replace
from functools import lru_cache

import keras

from gait.models import TrainedModel
from gait.storage import get_storage
from ml.classifier.classifier import Classifier
from ml.classifier.model_card import get_evidence_levels
from ml.classifier.serialization import (
    compute_model_version,
    deserialize_classifier,
    load_classifier,
)
from ml.experiments.serialization import load_network


def load_registry_classifier(model: TrainedModel | None) -> Classifier:
    """Return the fine-tuned `model`, or the pretrained classifier if `model` is None."""
    if model is None:
        return load_classifier()
    # Each comparison updates the card's evidence levels, so the cached ones may be stale.
    return replace(_load_cached_classifier(model), evidence=get_evidence_levels(model.card))


# Cache the active model, and one more for advanced mode or a comparison.
@lru_cache(maxsize=2)
def _load_cached_classifier(model: TrainedModel) -> Classifier:
    with get_storage().open(str(model.weights)) as file:
        weights = file.read()
    stored_version = compute_model_version(weights)
    if stored_version != model.version:
        raise ValueError(
            f"The weights of model {model.pk} have version {stored_version}; "
            f"expected {model.version}"
        )
    return deserialize_classifier(model.card, weights)


@lru_cache(maxsize=1)
def load_registry_network(model: TrainedModel) -> keras.Model:
    """Return the energy image network that `add_model` registered as `model`."""
    with get_storage().open_local_path(str(model.weights)) as weights_path:
        return load_network(model.card, weights_path)
