"""Inspect one network's prediction, attribution maps and feature maps for one energy image."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from keras import layers
from scipy.special import softmax

from ml.classifier.classifier import Classifier
from ml.classifier.ensemble import label_probabilities
from ml.classifier.inputs import preprocess_images, to_three_channels
from ml.core.arrays import FloatArray
from ml.core.gait_type import AbstentionReason
from ml.energy_images.alignment import align_energy_image, resize_square
from ml.explainability.attribution import compute_attribution_maps
from ml.explainability.explanation import Explanation


@dataclass(frozen=True)
class NetworkInspection:
    network: keras.Model
    form: str
    """The kind of energy image that `network` was trained on, such as `sei` or `gei`."""
    image: FloatArray
    """The aligned energy image."""
    inputs: FloatArray
    """`image` after preprocessing, as a batch of one."""
    classes: Sequence[str]
    probabilities: dict[str, float]
    is_out_of_distribution: bool | None
    """None if the model has no out-of-distribution detector."""
    untrained_classes: Sequence[str] = ()
    """Classes of the model that `network` has no output for."""

    def explain_class(self, label: str) -> Explanation:
        class_index = self.classes.index(label)
        _, saliency, grad_cam = compute_attribution_maps(self.network, self.inputs, class_index)
        return Explanation(self.image, saliency, grad_cam, attention={})

    def get_convolution_names(self) -> list[str]:
        layer_types = (layers.Conv2D, layers.DepthwiseConv2D)
        return [layer.name for layer in self.network.layers if isinstance(layer, layer_types)]

    def compute_feature_maps(self, layer_name: str) -> FloatArray:
        """Return the activations of the layer `layer_name`, as [channel, row, column]."""
        submodel = keras.Model(self.network.input, self.network.get_layer(layer_name).output)
        return np.asarray(keras.ops.moveaxis(submodel(self.inputs, training=False)[0], -1, 0))


def inspect_classifier(classifier: Classifier, energy_image: FloatArray) -> NetworkInspection:
    """Inspect the network that `classifier` selects for `energy_image`."""
    gait_type, network_name, image = classifier.classify_image(energy_image)
    classes = classifier.get_trained_classes(network_name)
    return NetworkInspection(
        classifier.get_network(network_name).trained_subnetwork.keras_model,
        network_name,
        image,
        preprocess_images(image[None]),
        classes,
        gait_type.probabilities,
        is_out_of_distribution=gait_type.abstention_reason == AbstentionReason.OUT_OF_DISTRIBUTION,
        untrained_classes=classifier.classes[len(classes) :],
    )


def inspect_network(
    network: keras.Model, card: dict[str, Any], energy_image: FloatArray
) -> NetworkInspection:
    """Inspect a `network` that an experiment trained and described in `card`."""
    image = resize_square(align_energy_image(energy_image), card["design"]["size_px"])
    inputs = to_three_channels(image[None])
    classes = card["classes"]
    probabilities = label_probabilities(softmax(network(inputs, training=False)[0]), classes)
    return NetworkInspection(
        network, card["form"], image, inputs, classes, probabilities, is_out_of_distribution=None
    )
