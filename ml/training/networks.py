"""Train the classifier's image and feature networks from random initial weights."""

import math
from collections.abc import Callable, Iterator

import keras
import numpy as np
from keras.optimizers.schedules import CosineDecay

from ml.classifier.architectures import build_feature_network, build_gait_cnn
from ml.classifier.inputs import preprocess_images
from ml.core.arrays import FloatArray
from ml.core.gait_type import CLASSES
from ml.training.loop import LABEL_SMOOTHING, Batch, TrainingJob, run_training_loop

_IMAGE_BATCH_SIZE = 32
_IMAGE_LEARNING_RATE = 0.001
_FEATURE_BATCH_SIZE = 256
_FEATURE_LEARNING_RATE = 0.004
_FEATURE_EPOCH_COUNT = 6


def train_image_network(
    sample_batch: Callable[[int], tuple[FloatArray, FloatArray]], step_count: int
) -> keras.Model:
    """Train a gait CNN. `sample_batch(size)` returns energy images and their target rows."""

    def generate_batches() -> Iterator[Batch]:
        while True:
            images, targets = sample_batch(_IMAGE_BATCH_SIZE)
            yield Batch(preprocess_images(images), targets)

    network = build_gait_cnn(len(CLASSES))
    schedule = CosineDecay(_IMAGE_LEARNING_RATE, step_count)
    network.compile(keras.optimizers.Nadam(schedule), _create_loss())
    run_training_loop([TrainingJob(network, generate_batches())], step_count)
    return network


def train_feature_network(features: FloatArray, targets: FloatArray) -> keras.Model:
    """Train a feature network on `features`, as [cycle, feature], and one-hot `targets`."""
    network = build_feature_network(features.shape[1], len(CLASSES))
    normalization = network.get_layer("standard")
    means = np.nanmean(features, axis=0)
    variances = np.nanvar(features, axis=0) + 0.01
    normalization.set_weights([means, variances, np.array(0)])
    normalization.finalize_state()
    step_count = _FEATURE_EPOCH_COUNT * math.ceil(len(features) / _FEATURE_BATCH_SIZE)
    schedule = CosineDecay(_FEATURE_LEARNING_RATE, step_count)
    optimizer = keras.optimizers.AdamW(schedule, weight_decay=0.05)
    network.compile(optimizer, _create_loss(), steps_per_execution=50)
    # The data is already sampled, so the prefetching of `fit` cannot affect a seeded generator.
    network.fit(
        features, targets, batch_size=_FEATURE_BATCH_SIZE, epochs=_FEATURE_EPOCH_COUNT, verbose=0
    )
    return network


def _create_loss() -> keras.losses.Loss:
    return keras.losses.CategoricalCrossentropy(from_logits=True, label_smoothing=LABEL_SMOOTHING)
