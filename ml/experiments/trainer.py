"""Train and test one architecture on one split, resuming from a checkpoint or a cached result."""

import hashlib
import json
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import h5py
import keras
import numpy as np
from numpy.random import Generator
from scipy.special import log_softmax
from tqdm import tqdm

from ml.classifier.inputs import to_three_channels
from ml.core.arrays import FloatArray, IndexArray
from ml.core.version import RELEASE
from ml.experiments.architectures.builder import build_network, count_trainable_parameters
from ml.experiments.architectures.config import ARCHITECTURES, BACKBONE_OUTPUT_LAYER
from ml.experiments.architectures.imagenet import fetch_imagenet_weights, load_imagenet_weights
from ml.experiments.augmentation import augment_images
from ml.experiments.cache import compute_digest, write_atomically
from ml.experiments.example_store import ExampleStore
from ml.experiments.protocols import Split
from ml.experiments.results import FoldResult
from ml.experiments.serialization import (
    CARD_FILE_NAME,
    load_variables,
    read_metadata,
    save_network,
    save_variables,
)
from ml.experiments.training_config import TrainingConfig
from ml.training.loop import Batch, TrainingJob, run_training_loop

_BATCH_SIZE = 32
_CHECKPOINT_INTERVAL_S = 20
_MAX_TEST_EVALUATION_COUNT = 25

type BatchReader = Callable[[IndexArray], FloatArray]
"""Returns the network inputs for the given example indices."""


@dataclass(frozen=True)
class Trainer:
    output_directory: Path
    weights_directory: Path | None = None
    """A directory of ImageNet weights to use in place of the Hugging Face hub."""

    def get_imagenet_path(self, architecture: str) -> Path | None:
        """Return the initial weights of `architecture`, or None if it is trained from scratch."""
        name = ARCHITECTURES[architecture].imagenet_weights_name
        return fetch_imagenet_weights(name, self.weights_directory) if name else None

    def run_fold(
        self, config: TrainingConfig, store: ExampleStore, split: Split, *, save_model: bool
    ) -> FoldResult:
        """Train and test on `split`, unless the output directory already has that result."""
        architecture = config.architecture_config.architecture
        weights_digest = _compute_file_digest(self.get_imagenet_path(architecture))
        indices = (split.train_indices.tolist(), split.test_indices.tolist())
        key = compute_digest(RELEASE, config.to_key_record(), weights_digest, store.digest, indices)
        run_directory = self.output_directory / "runs" / f"{architecture}-{key}"
        result_path = run_directory / "outcome.json"
        checkpoint_path = run_directory / "checkpoint.safetensors"
        if result_path.exists() and (not save_model or (run_directory / CARD_FILE_NAME).exists()):
            return FoldResult.from_dict(json.loads(result_path.read_bytes()))

        model = self._initialize_model(config)
        read_images = _create_image_reader(store)
        has_frozen_backbone = any(layer.name == BACKBONE_OUTPUT_LAYER for layer in model.layers)
        if has_frozen_backbone and not config.use_augmentation:
            features = model.get_layer(BACKBONE_OUTPUT_LAYER).output
            cache_path = self._get_feature_cache_path(config, store, weights_digest)
            read_batch = _create_feature_reader(
                keras.Model(model.input, features), store, cache_path
            )
            trainable_model = keras.Model(features, model.output)
        else:
            read_batch = read_images
            trainable_model = model

        result = _train_epochs(trainable_model, read_batch, config, store, split, checkpoint_path)
        predictions = _predict_log_probabilities(trainable_model, read_batch, split.test_indices)
        result.log_probabilities = predictions.round(4).tolist()
        result.test_ms = _measure_inference_ms(model, read_images(split.test_indices[:_BATCH_SIZE]))
        result.parameter_count = model.count_params()
        result.trainable_parameter_count = count_trainable_parameters(model)
        result.run_directory = f"runs/{run_directory.name}"
        if save_model:
            metadata = _build_card_metadata(config, store, split, result)
            save_network(model, config.architecture_config, metadata, run_directory)
        with write_atomically(result_path) as temporary_path:
            temporary_path.write_text(json.dumps(result.to_dict()))
        checkpoint_path.unlink(missing_ok=True)
        return result

    def _initialize_model(self, config: TrainingConfig) -> keras.Model:
        keras.backend.clear_session()
        keras.utils.set_random_seed(config.seed)
        keras.config.set_dtype_policy("mixed_bfloat16" if config.use_bfloat16 else "float32")
        model = build_network(config.architecture_config)
        if weights_path := self.get_imagenet_path(config.architecture_config.architecture):
            load_imagenet_weights(model, weights_path)
        return model

    def _get_feature_cache_path(
        self, config: TrainingConfig, store: ExampleStore, weights_digest: str
    ) -> Path:
        record = config.to_architecture_key_record()
        key = compute_digest(RELEASE, record, config.use_bfloat16, weights_digest, store.digest)
        architecture = config.architecture_config.architecture
        return self.output_directory / "cache" / f"{architecture}-{key}.h5"


def _train_epochs(
    model: keras.Model,
    read_batch: BatchReader,
    config: TrainingConfig,
    store: ExampleStore,
    split: Split,
    checkpoint_path: Path,
) -> FoldResult:
    """Train for the remaining epochs, and return a result with `history` and `train_s` set."""
    steps_per_epoch = math.ceil(len(split.train_indices) / _BATCH_SIZE)
    _compile_model(model, config, config.epoch_count * steps_per_epoch)
    # Including the dropout seeds and the optimizer state makes a resumed run exactly reproducible.
    state = [*model.variables, *model.optimizer.variables]
    result = FoldResult()
    if checkpoint_path.exists():
        load_variables(state, checkpoint_path)
        result = FoldResult.from_dict(json.loads(read_metadata(checkpoint_path)))
    class_counts = np.bincount(store.labels[split.train_indices])
    class_weights = (class_counts.mean() / class_counts).astype(np.float32)

    def generate_batches(rng: Generator) -> Iterator[Batch]:
        for indices in _split_batches(rng.permutation(split.train_indices)):
            inputs = read_batch(indices)
            if config.use_augmentation:
                inputs = to_three_channels(augment_images(inputs[..., 0], rng))
            labels = store.labels[indices]
            yield Batch(inputs, labels, class_weights[labels])

    evaluation_interval = math.ceil(config.epoch_count / _MAX_TEST_EVALUATION_COUNT)
    last_checkpoint_s = time.monotonic()
    epochs = tqdm(
        range(len(result.history) + 1, config.epoch_count + 1),
        desc=f"{config.architecture_config.architecture}, {split.name}",
        total=config.epoch_count,
        initial=len(result.history),
        leave=False,
        unit="epoch",
    )
    for epoch in epochs:
        job = TrainingJob(model, generate_batches(np.random.default_rng([config.seed, epoch])))
        start_s = time.monotonic()
        run_training_loop([job], steps_per_epoch)
        result.train_s += time.monotonic() - start_s
        loss, accuracy = np.mean(job.step_metrics, axis=0).tolist()
        metrics = {"loss": loss, "accuracy": accuracy}
        if not np.isfinite(loss):
            result.history.append(metrics | {"test_accuracy": np.nan})
            break
        if (config.epoch_count - epoch) % evaluation_interval == 0:
            metrics |= _compute_test_metrics(model, read_batch, store, split.test_indices)
        result.history.append(metrics)
        epochs.set_postfix(loss=loss, refresh=False)
        if time.monotonic() - last_checkpoint_s > _CHECKPOINT_INTERVAL_S:
            save_variables(state, checkpoint_path, json.dumps(result.to_dict()))
            last_checkpoint_s = time.monotonic()
    return result


def _compile_model(model: keras.Model, config: TrainingConfig, step_count: int) -> None:
    defaults = ARCHITECTURES[config.architecture_config.architecture]
    learning_rate = defaults.learning_rate or (0.01 if config.optimizer == "sgd" else 0.001)
    schedule = keras.optimizers.schedules.CosineDecay(learning_rate, step_count)
    optimizer_class = type(keras.optimizers.get(config.optimizer))
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(optimizer_class(schedule), loss, metrics=["accuracy"])
    model.optimizer.build(model.trainable_variables)


def _create_image_reader(store: ExampleStore) -> BatchReader:
    return lambda indices: to_three_channels(store.read_images(indices))


def _create_feature_reader(backbone: keras.Model, store: ExampleStore, path: Path) -> BatchReader:
    """Return a reader of the frozen `backbone`'s outputs, which are computed once into `path`."""
    if not path.exists():
        example_count = len(store.labels)
        read_images = _create_image_reader(store)
        with write_atomically(path) as temporary_path, h5py.File(temporary_path, "w") as file:
            shape = (example_count, backbone.output.shape[1])
            features = file.create_dataset("features", shape, np.float16)
            batches = _split_batches(np.arange(example_count))
            for indices in tqdm(batches, "Frozen features", leave=False):
                outputs = backbone.predict_on_batch(read_images(indices))
                features[indices[0] : indices[-1] + 1] = outputs.astype(np.float16)
    features = h5py.File(path, locking=False)["features"]
    return lambda indices: np.array([features[index] for index in indices], np.float32)


def _compute_test_metrics(
    model: keras.Model, read_batch: BatchReader, store: ExampleStore, indices: IndexArray
) -> dict[str, float]:
    log_probabilities = _predict_log_probabilities(model, read_batch, indices)
    labels = store.labels[indices]
    return {
        "test_accuracy": float(np.mean(log_probabilities.argmax(axis=1) == labels)),
        "test_loss": -float(log_probabilities[np.arange(len(labels)), labels].mean()),
    }


def _predict_log_probabilities(
    model: keras.Model, read_batch: BatchReader, indices: IndexArray
) -> FloatArray:
    logits = [model.predict_on_batch(read_batch(batch)) for batch in _split_batches(indices)]
    return np.asarray(log_softmax(np.concatenate(logits).astype(float), axis=1))


def _measure_inference_ms(model: keras.Model, images: FloatArray) -> float:
    """Return the whole network's time per example, after a warm-up call."""
    model.predict_on_batch(images)
    start_s = time.monotonic()
    model.predict_on_batch(images)
    return 1000 * (time.monotonic() - start_s) / len(images)


def _split_batches(indices: IndexArray) -> list[IndexArray]:
    """Split into batches of near-equal size: a tiny last one destabilizes batch normalization."""
    return np.array_split(indices, math.ceil(len(indices) / _BATCH_SIZE))


def _build_card_metadata(
    config: TrainingConfig, store: ExampleStore, split: Split, result: FoldResult
) -> dict[str, object]:
    train_subject_ids = set(store.subject_ids[split.train_indices].tolist())
    test_subject_ids = set(store.subject_ids[split.test_indices].tolist())
    return {
        "classes": store.classes,
        "form": store.preprocessing.form,
        "collections": sorted(set(store.collections[split.train_indices].tolist())),
        "epochs": config.epoch_count,
        "people_taught": len(train_subject_ids),
        "people_tested": len(test_subject_ids),
        "tested_on_unseen_people": train_subject_ids.isdisjoint(test_subject_ids),
        "accuracy": result.history[-1]["test_accuracy"],
    }


@cache
def _compute_file_digest(path: Path | None) -> str:
    if path is None:
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
