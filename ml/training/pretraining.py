"""Pretrain the whole classifier, and calibrate it on subject-wise out-of-fold predictions."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import keras
import numpy as np
from numpy.random import Generator

from ml.classifier.classifier import Classifier
from ml.classifier.ensemble import ENSEMBLE, EnsembleWeights, LogProbabilities
from ml.classifier.inputs import FEATURE_EXTRACTORS
from ml.classifier.network import Network
from ml.classifier.out_of_distribution import (
    OutOfDistributionDetector,
    compute_angle_descriptors,
    compute_image_descriptors,
)
from ml.core.arrays import FloatArray
from ml.core.gait_type import CLASSES
from ml.energy_images.sei import compute_cycle_seis
from ml.training.calibration import LabeledPredictions, fit_calibration, fit_ensemble_weights
from ml.training.cross_validation import split_subject_folds
from ml.training.examples import Example
from ml.training.networks import train_feature_network, train_image_network
from ml.training.out_of_distribution import fit_ood_detector
from ml.training.process_pool import create_training_pool
from ml.training.sampling import PretrainingSampler
from ml.training.synthetic_geis import render_outlier_image, render_synthetic_gei

logger = logging.getLogger(__name__)

_FEATURE_CYCLES_PER_STEP = 40
_GEI_STEP_FACTOR = 1.7
_GEI_OUTLIER_FRACTION = 0.12
# Clothing hides milder cases, whose GEIs would look like those of a healthy subject of broad build.
_GEI_MIN_SEVERITY = 0.4
_GEI_CALIBRATION_CYCLE_COUNT = 4
_UNIFORM_CALIBRATION = {ENSEMBLE: EnsembleWeights(dict.fromkeys(("sei", *FEATURE_EXTRACTORS), 1))}


@dataclass(frozen=True)
class OutOfFoldPrediction:
    """The output for `example` of the networks that were trained without its subject."""

    example: Example
    fold: int
    log_probabilities: LogProbabilities | None
    """None if the recording was rejected."""
    is_in_distribution: bool


@dataclass(frozen=True)
class PretrainingResult:
    classifier: Classifier
    out_of_fold_predictions: list[OutOfFoldPrediction]
    gei_held_out_subject_ids: set[str]
    """The subjects that the GEI network was not trained on."""


@dataclass(frozen=True)
class Fold:
    train_examples: list[Example]
    test_examples: list[Example]


@dataclass(frozen=True)
class _TrainedComponents:
    networks: dict[str, Network]
    ood_detectors: dict[str, OutOfDistributionDetector]


def pretrain_classifier(
    examples: Sequence[Example], *, fold_count: int, step_count: int, seed: int
) -> PretrainingResult:
    """Train one model per fold and a final model on all `examples`, in parallel processes."""
    rng = np.random.default_rng(seed)
    folds = assign_example_folds(examples, fold_count)
    # The GEI network is trained only once, so one fold is held out for its calibration.
    gei_fold = folds[0]
    predictions: list[OutOfFoldPrediction] = []
    logger.info("Training")
    with create_training_pool() as pool:
        gei_future = pool.submit(
            _train_for_geis, gei_fold.train_examples, step_count, *rng.spawn(1)
        )
        fold_futures = [
            pool.submit(_train_for_cycles, fold.train_examples, step_count, *rng.spawn(1))
            for fold in folds
        ]
        final_future = pool.submit(_train_for_cycles, examples, step_count, *rng.spawn(1))
        for index, (fold, future) in enumerate(zip(folds, fold_futures, strict=True)):
            components = future.result()
            logger.info("Trained fold %d of %d", index + 1, fold_count)
            predictions += _predict_out_of_fold(components, fold.test_examples, index)
        final_components = final_future.result()
        gei_components = gei_future.result()

    networks = final_components.networks | gei_components.networks
    ood_detectors = final_components.ood_detectors | gei_components.ood_detectors
    calibration = fit_calibration(select_calibration_data(predictions))
    classifier = Classifier(networks.__getitem__, calibration, ood_detectors)
    gei_weights = _calibrate_gei_network(classifier, gei_fold.test_examples, rng)
    return PretrainingResult(
        replace(classifier, calibration={**calibration, "gei": gei_weights}),
        predictions,
        {example.subject_id for example in gei_fold.test_examples},
    )


def select_calibration_data(predictions: Sequence[OutOfFoldPrediction]) -> LabeledPredictions:
    """Return the predictions for whole-body recordings that have a target class."""
    return [
        (prediction.log_probabilities, prediction.example.target_class)
        for prediction in predictions
        if prediction.log_probabilities
        and prediction.example.target_class
        and not prediction.example.is_legs_only
    ]


def assign_example_folds(examples: Sequence[Example], fold_count: int) -> list[Fold]:
    """Split `examples` by subject, stratified by true label and collection."""
    strata = sorted(
        (example.true_label, example.collection, example.subject_id) for example in examples
    )
    splits = split_subject_folds(
        [example.subject_id for example in examples],
        [subject_id for *_, subject_id in strata],
        fold_count,
    )
    return [
        Fold([examples[i] for i in train_indices], [examples[i] for i in test_indices])
        for train_indices, test_indices in splits
    ]


def _predict_out_of_fold(
    components: _TrainedComponents, examples: Sequence[Example], fold: int
) -> list[OutOfFoldPrediction]:
    classifier = Classifier(
        components.networks.__getitem__, _UNIFORM_CALIBRATION, components.ood_detectors
    )

    def predict_example(example: Example) -> OutOfFoldPrediction:
        if not len(example.segment_angles):
            return OutOfFoldPrediction(example, fold, None, is_in_distribution=False)
        return OutOfFoldPrediction(
            example,
            fold,
            classifier.predict_log_probabilities(example.segment_angles),
            classifier.is_in_distribution(example.segment_angles),
        )

    return [predict_example(example) for example in examples]


def _calibrate_gei_network(
    classifier: Classifier, held_out_examples: Sequence[Example], rng: Generator
) -> EnsembleWeights:
    predictions = []
    for example in held_out_examples:
        if example.target_class and not example.is_legs_only:
            for cycle_angles in example.segment_angles[:_GEI_CALIBRATION_CYCLE_COUNT]:
                gei = render_synthetic_gei(cycle_angles, rng)
                log_probabilities = classifier.predict_image_log_probabilities("gei", gei[None])
                predictions.append(({"gei": log_probabilities}, example.target_class))
    return fit_ensemble_weights(predictions, ["gei"])


def _train_for_cycles(
    examples: Sequence[Example], step_count: int, rng: Generator
) -> _TrainedComponents:
    """Train the networks and OOD detectors that classify a recording's gait cycles."""
    keras.utils.set_random_seed(int(rng.integers(2**31)))
    sampler = PretrainingSampler(examples, rng)

    def sample_sei_batch(batch_size: int) -> tuple[FloatArray, FloatArray]:
        batch_angles, batch_targets = sampler.sample_batch(batch_size)
        return compute_cycle_seis(batch_angles), batch_targets

    angles, targets = sampler.sample_batch(_FEATURE_CYCLES_PER_STEP * step_count)
    models = {"sei": train_image_network(sample_sei_batch, step_count)}
    for name, extract_features in FEATURE_EXTRACTORS.items():
        models[name] = train_feature_network(extract_features(angles), targets)
    angle_descriptors = compute_angle_descriptors(angles[: 10 * step_count])
    sei_descriptors = compute_image_descriptors(compute_cycle_seis(angles[: 2 * step_count]))
    ood_detectors = {
        "walk": fit_ood_detector("walk", angle_descriptors, rng),
        "sei": fit_ood_detector("sei", sei_descriptors, rng),
    }
    networks = {name: Network(model.get_weights()) for name, model in models.items()}
    return _TrainedComponents(networks, ood_detectors)


def _train_for_geis(
    examples: Sequence[Example], step_count: int, rng: Generator
) -> _TrainedComponents:
    """Train the network and OOD detector that classify GEIs made by other tools."""
    keras.utils.set_random_seed(int(rng.integers(2**31)))
    sampler = PretrainingSampler(examples, rng, min_severity=_GEI_MIN_SEVERITY)

    def sample_gei_batch(batch_size: int) -> tuple[FloatArray, FloatArray]:
        batch_angles, targets = sampler.sample_batch(batch_size)
        # Outlier exposure: a frontal view or a blob resembles short steps, so the network is
        # trained to predict a uniform distribution for such images.
        outlier_mask = rng.random(batch_size) < _GEI_OUTLIER_FRACTION
        targets[outlier_mask] = 1 / len(CLASSES)
        images = []
        for cycle_angles, is_outlier in zip(batch_angles, outlier_mask, strict=True):
            render_image = render_outlier_image if is_outlier else render_synthetic_gei
            image = render_image(cycle_angles, rng)
            column_step = rng.choice((1, -1))
            images.append(image[:, ::column_step])
        return np.array(images), targets

    model = train_image_network(sample_gei_batch, round(_GEI_STEP_FACTOR * step_count))
    angles, _ = sampler.sample_batch(5 * step_count)
    descriptors = [
        compute_image_descriptors(render_synthetic_gei(cycle_angles, rng)[None])
        for cycle_angles in angles
    ]
    ood_detector = fit_ood_detector("gei", np.concatenate(descriptors), rng)
    return _TrainedComponents({"gei": Network(model.get_weights())}, {"gei": ood_detector})
