import pytest

from ml.classifier.serialization import load_classifier, save_classifier
from ml.energy_images.sei import compute_sei
from ml.pose.skeleton import Side
from ml.training.examples import Example
from ml.training.pretraining import assign_example_folds, pretrain_classifier
from tests.support.training_examples import (
    CYCLES_BY_LABEL,
    EXAMPLES,
    HEALTHY_CYCLE,
    STOOPED_CYCLE,
)

# Importing the module under test loads TensorFlow.
pytestmark = pytest.mark.slow


def collect_subject_ids(examples):
    return {example.subject_id for example in examples}


def test_assign_example_folds_tests_each_subject_in_exactly_one_fold():
    examples = [
        Example(f"subject-{index % 11}", label, "synthetic")
        for index in range(30)
        for label in CYCLES_BY_LABEL
    ]
    subject_ids = collect_subject_ids(examples)
    tested_ids = []
    for fold in assign_example_folds(examples, 5):
        test_ids = collect_subject_ids(fold.test_examples)
        assert collect_subject_ids(fold.train_examples) == subject_ids - test_ids
        tested_ids += test_ids
    assert sorted(tested_ids) == sorted(subject_ids)


def test_pretrain_classifier_predicts_out_of_fold_and_survives_a_save_and_load(tmp_path):
    result = pretrain_classifier(EXAMPLES, fold_count=2, step_count=3, seed=0)
    predictions = result.out_of_fold_predictions
    assert [(prediction.fold, prediction.example.subject_id) for prediction in predictions] == [
        (fold, f"{label}-{fold}") for fold in range(2) for label in CYCLES_BY_LABEL
    ]
    assert all(prediction.log_probabilities for prediction in predictions)

    save_classifier(result.classifier, tmp_path, compute_sei(HEALTHY_CYCLE), {"evidence": {}})
    for cycle in (HEALTHY_CYCLE, STOOPED_CYCLE):
        gait_type = load_classifier(tmp_path).classify_walk(cycle[None], [Side.RIGHT])
        assert gait_type == result.classifier.classify_walk(cycle[None], [Side.RIGHT])
        assert gait_type.probabilities
