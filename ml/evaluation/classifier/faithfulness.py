"""Test whether attribution maps reflect the network, by deletion and by weight randomization."""

from collections import defaultdict
from collections.abc import Sequence

import keras
import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter
from scipy.special import softmax
from scipy.stats import spearmanr

from ml.classifier.inputs import preprocess_images
from ml.core.arrays import BoolArray, FloatArray
from ml.explainability.attribution import explain_prediction

ATTRIBUTION_METHODS = ("saliency", "grad_cam")
_DELETED_BODY_FRACTION = 0.2
# The random control deletes patches, as the maps do; scattered pixels would corrupt the image.
_PATCH_SIGMA_PX = 8


def measure_faithfulness(
    network: keras.Model, seis: Sequence[FloatArray], rng: Generator
) -> dict[str, dict[str, float]]:
    """Return, for each attribution method, these metrics averaged over `seis`.

    "most", "least" and "random" are the drop in the predicted class's probability, in percentage
    points, after deleting the most attributed pixels, the least attributed ones, or random patches.
    "untrained" is the Spearman correlation, over the body, with the map of a randomized network.
    """
    # The clone draws its initial weights from the global seed; fix it for a reproducible card.
    keras.utils.set_random_seed(0)
    randomized_network = keras.models.clone_model(network)
    values: dict[str, dict[str, list[float]]] = {
        method: defaultdict(list) for method in ATTRIBUTION_METHODS
    }
    for sei in seis:
        baseline = _predict_probabilities(network, sei[None])[0]
        class_index = int(baseline.argmax())
        body_mask = sei > 0.01
        trained_maps = _compute_maps(network, sei, class_index)
        randomized_maps = _compute_maps(randomized_network, sei, class_index)
        patch_noise = gaussian_filter(rng.random(sei.shape), _PATCH_SIGMA_PX)
        for method in ATTRIBUTION_METHODS:
            attributions = trained_maps[method][body_mask]
            sort_keys = {
                "most": -attributions,
                "least": attributions,
                "random": patch_noise[body_mask],
            }
            images = np.array([_delete_pixels(sei, body_mask, key) for key in sort_keys.values()])
            probabilities = _predict_probabilities(network, images)
            for metric, row in zip(sort_keys, probabilities, strict=True):
                values[method][metric].append(100 * (baseline[class_index] - row[class_index]))
            control = randomized_maps[method][body_mask]
            if np.ptp(attributions) and np.ptp(control):
                correlation = spearmanr(attributions, control).statistic
                values[method]["untrained"].append(float(correlation))
    return {
        method: {metric: round(float(np.mean(samples)), 2) for metric, samples in metrics.items()}
        for method, metrics in values.items()
    }


def _compute_maps(network: keras.Model, sei: FloatArray, class_index: int) -> dict[str, FloatArray]:
    explanation = explain_prediction(network, sei[None], class_index)
    return {"saliency": explanation.saliency, "grad_cam": explanation.grad_cam}


def _delete_pixels(sei: FloatArray, body_mask: BoolArray, sort_key: FloatArray) -> FloatArray:
    """Return a copy of `sei` without the body pixels that have the lowest `sort_key`."""
    deleted_count = int(_DELETED_BODY_FRACTION * len(sort_key))
    image = sei.copy()
    image.flat[np.flatnonzero(body_mask)[np.argsort(sort_key)[:deleted_count]]] = 0
    return image


def _predict_probabilities(network: keras.Model, seis: FloatArray) -> FloatArray:
    return np.asarray(softmax(network(preprocess_images(seis), training=False), axis=1))
