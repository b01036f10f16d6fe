"""Measure what fine-tuning on a clinic's recordings gains, and what the model forgets.

Usage: python -m benchmarks.clinic_model DATA

GIST's seven actors represent a clinic with four new gait types, and are cross-validated by subject.
The other sites' healthy subjects and patients then measure forgetting.
"""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ml.datasets.gist import GIST_LABELS, read_gist_recordings
from ml.datasets.koa import read_koa_recordings
from ml.datasets.records import LabeledRecording
from ml.training.process_pool import configure_tensorflow
from ml.training.reviewed_recording import ReviewedRecording

FOLD_COUNT = 2


def convert_recordings(
    recordings: Iterable[LabeledRecording], *, use_true_labels: bool
) -> list[ReviewedRecording]:
    """Label each recording that has gait cycles by its data set's label or its target class."""
    from ml.training.examples import REAL_TIME_OVERRIDES, build_example

    reviewed_recordings = []
    for recording in recordings:
        example = build_example(recording, REAL_TIME_OVERRIDES)
        label = example.true_label if use_true_labels else example.target_class
        if len(example.segment_angles) and label:
            reviewed_recordings.append(
                ReviewedRecording(
                    example.subject_id, label, example.segment_angles, example.near_sides
                )
            )
    return reviewed_recordings


def split_fold(
    recordings: Sequence[ReviewedRecording], fold_index: int
) -> tuple[list[ReviewedRecording], list[ReviewedRecording]]:
    """Return the training and test recordings. Every `FOLD_COUNT`th subject is a test subject."""
    test_ids = sorted({recording.patient_id for recording in recordings})[fold_index::FOLD_COUNT]
    return (
        [recording for recording in recordings if recording.patient_id not in test_ids],
        [recording for recording in recordings if recording.patient_id in test_ids],
    )


def main(data_directory: Path) -> None:
    configure_tensorflow()
    # Imported here, because TensorFlow must be configured first.
    from ml.classifier.serialization import load_classifier
    from ml.evaluation.classifier.comparison import score_classifier
    from ml.training.fine_tuning import fine_tune_classifier

    acted_recordings = chain.from_iterable(
        read_gist_recordings(data_directory, label=label) for label in GIST_LABELS
    )
    clinic_set = convert_recordings(acted_recordings, use_true_labels=True)
    pretraining_set = convert_recordings(read_koa_recordings(data_directory), use_true_labels=False)
    pretrained_model = load_classifier()
    for fold_index in range(FOLD_COUNT):
        training_set, test_set = split_fold(clinic_set, fold_index)
        clinic_model = fine_tune_classifier(pretrained_model, training_set)
        clinic_model = replace(clinic_model, version="fine-tuned")
        evaluation_sets = {"held-out actors": test_set, "pretraining subjects": pretraining_set}
        for set_name, recordings in evaluation_sets.items():
            for model in (pretrained_model, clinic_model):
                scores = score_classifier(model, recordings)
                rates = scores["types"] | {key: scores[key] for key in ("false_alarms", "missed")}
                summary = ", ".join(
                    f"{key} {rate['count']}/{rate['walks']}" for key, rate in sorted(rates.items())
                )
                print(f"Fold {fold_index + 1}, {set_name}, {model.version}: {summary}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
