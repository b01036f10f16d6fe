import pytest

from ml.classifier.model_card import load_model_card
from ml.classifier.serialization import load_classifier
from ml.datasets.gist import read_gist_recordings
from ml.evaluation.classifier.targets import compute_evidence, evaluate_targets
from ml.training.examples import build_example
from tests.support.predictions import create_predictions


def test_evaluate_targets_counts_abstentions_and_rejections_as_errors():
    predictions = create_predictions("steppage", ["steppage"] * 8 + ["uncertain", None])
    row = evaluate_targets(predictions)[-1]
    assert (row["everyone"]["percent"], row["met"]) == (80, False)


@pytest.mark.parametrize(
    ("predicted_labels", "subject_count", "expected_level"),
    [
        (["steppage"] * 8, 8, "acted"),
        (["steppage"] * 8, 2, "simulated"),
        (["steppage", "other", "other", "other"] * 2, 8, "simulated"),
    ],
)
def test_compute_evidence_requires_enough_subjects_and_recall_above_chance(
    predicted_labels, subject_count, expected_level
):
    predictions = create_predictions("steppage", predicted_labels, subject_count=subject_count)
    assert compute_evidence(predictions)["steppage"]["level"] == expected_level


@pytest.mark.slow
def test_pretrained_card_evidence_matches_the_pretrained_model(real_data):
    examples = map(build_example, read_gist_recordings(real_data, label="steppage"))
    labels = [
        load_classifier().classify_walk(example.segment_angles, example.near_sides).label
        for example in examples
        if len(example.segment_angles)
    ]
    assert labels.count("steppage") == load_model_card()["evidence"]["steppage"]["count"]
