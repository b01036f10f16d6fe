"""Evaluate a pretrained classifier on external data sets, and assemble its model card."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from ml.classifier.classifier import Classifier
from ml.classifier.ensemble import ENSEMBLE, combine_predictions
from ml.classifier.model_card import ModelCard
from ml.core.arrays import FloatArray
from ml.core.errors import InputRejectedError
from ml.datasets.casia import read_casia_geis
from ml.datasets.gavd import read_gavd_recordings
from ml.datasets.gist import GIST_LABELS, read_gist_recordings
from ml.datasets.init_gait import read_init_geis
from ml.datasets.records import LabeledImage
from ml.datasets.videos import read_video_recordings
from ml.energy_images.alignment import align_energy_image
from ml.energy_images.files import normalize_energy_image
from ml.energy_images.sei import compute_sei
from ml.evaluation.classifier.credits import DATASET_CREDITS
from ml.evaluation.classifier.cross_validation import (
    compute_reliability,
    predict_with_nested_calibration,
    score_predictions,
)
from ml.evaluation.classifier.faithfulness import measure_faithfulness
from ml.evaluation.classifier.targets import (
    compute_evidence,
    compute_side_accuracy,
    evaluate_targets,
)
from ml.evaluation.metrics import Prediction, compute_confusion_rows
from ml.segmentation.kinematics import Segment
from ml.training.examples import (
    REAL_TIME_OVERRIDES,
    SLOWED_LABEL_SUFFIX,
    Example,
    build_example,
    build_examples_with_slowed_copy,
)
from ml.training.pretraining import PretrainingResult
from ml.training.sampling import has_arm_angles

# By true label. A limp or circumduction has no class of its own, so any abnormal prediction is
# accepted unless it names an unrelated gait type.
_ACCEPTED_LABELS = {"normal": {"normal"}, "limp": {"other"}, "circumduction": {"other", "spastic"}}


def load_external_examples(data_directory: Path) -> list[Example]:
    """Load the recordings of the sites that contribute no training data."""
    recordings = chain(
        read_video_recordings(data_directory, use="test"),
        *(read_gist_recordings(data_directory, label=label) for label in GIST_LABELS),
    )
    examples = []
    for recording in recordings:
        examples += build_examples_with_slowed_copy(recording)
    for recording in read_gavd_recordings(data_directory):
        examples.append(build_example(recording, REAL_TIME_OVERRIDES))
    return examples


def load_external_geis(data_directory: Path) -> list[LabeledImage]:
    return [*read_casia_geis(data_directory), *read_init_geis(data_directory)]


def build_model_card(
    result: PretrainingResult,
    external_examples: Sequence[Example],
    external_geis: Sequence[LabeledImage],
) -> ModelCard:
    """Return the model card's evaluation sections. Their keys are a stored format."""
    classifier = result.classifier
    fold_outputs = result.out_of_fold_predictions
    network_names = list(classifier.calibration[ENSEMBLE].weights)
    fold_predictions = predict_with_nested_calibration(fold_outputs, network_names)
    external_predictions = [_predict_example(classifier, example) for example in external_examples]
    all_predictions = fold_predictions + external_predictions

    network_scores = {
        name: score_predictions(fold_outputs, predict_with_nested_calibration(fold_outputs, [name]))
        for name in network_names
    }
    network_scores[ENSEMBLE] = score_predictions(fold_outputs, fold_predictions)

    gei_held_out_examples = [
        output.example
        for output in fold_outputs
        if output.example.subject_id in result.gei_held_out_subject_ids
    ]
    geis = chain(_extract_geis([*gei_held_out_examples, *external_examples]), external_geis)
    seis = [
        compute_sei(example.segment_angles[0])
        for example in external_examples[::3]
        if len(example.segment_angles)
    ]
    sei_network = classifier.get_network("sei")
    return {
        "data": [
            {"source": source, "use": use, "licence": license_terms}
            for source, use, license_terms in DATASET_CREDITS
        ],
        "evidence": compute_evidence(all_predictions),
        "targets": evaluate_targets(all_predictions),
        "side": compute_side_accuracy(external_predictions),
        "cross_validation": compute_confusion_rows(fold_predictions),
        "other_sites": compute_confusion_rows(external_predictions),
        "reliability": compute_reliability(fold_outputs, fold_predictions),
        "networks": network_scores,
        "pictures": compute_confusion_rows([_predict_image(classifier, gei) for gei in geis]),
        "gei_added": _run_gei_ablation(classifier, external_examples),
        "maps": measure_faithfulness(sei_network.keras_model, seis, np.random.default_rng(0)),
    }


def compute_typical_sei(examples: Sequence[Example]) -> FloatArray:
    """Return the SEI of the mean cycle of the healthy recordings that show an arm and the feet."""
    mean_cycles = [
        example.segment_angles.mean(axis=0)
        for example in examples
        if example.target_class == "normal" and len(example.segment_angles)
    ]
    complete_cycles = [
        cycle
        for cycle in mean_cycles
        if has_arm_angles(cycle) and np.isfinite(cycle[:, Segment.FOOT]).all()
    ]
    return compute_sei(np.mean(complete_cycles, axis=0))


def _predict_example(classifier: Classifier, example: Example) -> Prediction:
    gait_type = None
    if len(example.segment_angles):
        gait_type = classifier.classify_walk(example.segment_angles, example.near_sides)
    return Prediction(example.subject_id, example.true_label, example.collection, gait_type)


def _predict_image(classifier: Classifier, image: LabeledImage) -> Prediction:
    gait_type = None
    with suppress(InputRejectedError):
        gait_type = classifier.classify_image(normalize_energy_image(image.image))[0]
    return Prediction(image.subject_id, image.label, image.collection, gait_type)


def _extract_geis(examples: Sequence[Example]) -> Iterator[LabeledImage]:
    for example in examples:
        if example.gei is not None and SLOWED_LABEL_SUFFIX not in example.true_label:
            yield LabeledImage(
                example.subject_id, example.true_label, example.collection, example.gei
            )


def _run_gei_ablation(classifier: Classifier, examples: Sequence[Example]) -> dict[str, int]:
    """Count the correctly classified videos without the GEI network, and with it at 25% weight."""
    calibration = classifier.calibration
    weights = calibration[ENSEMBLE].weights
    gei_weights = {name: 0.75 * weight for name, weight in weights.items()}
    gei_weights["gei"] = sum(weights.values()) / 4
    gei_calibration = {**calibration, ENSEMBLE: replace(calibration[ENSEMBLE], weights=gei_weights)}
    counts = {"videos": 0, "without": 0, "with": 0}
    for example in examples:
        accepted_labels = _ACCEPTED_LABELS.get(example.true_label.removesuffix(" (acted)"))
        if example.gei is None or not accepted_labels:
            continue
        outputs = classifier.predict_log_probabilities(example.segment_angles)
        gei = align_energy_image(example.gei)
        gei_output = classifier.predict_image_log_probabilities("gei", gei[None])
        without_gei = combine_predictions(outputs, calibration)
        with_gei = combine_predictions({**outputs, "gei": gei_output}, gei_calibration)
        counts["videos"] += 1
        counts["without"] += without_gei.label in accepted_labels
        counts["with"] += with_gei.label in accepted_labels
    return counts
