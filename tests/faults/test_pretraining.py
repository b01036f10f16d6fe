"""Pretraining learns, and is deterministic. Each test takes a minute, too long for `make test`."""

import numpy as np

from ml.pose.skeleton import Side
from ml.training.pretraining import pretrain_classifier
from tests.support.training_examples import EXAMPLES, HEALTHY_CYCLE, STOOPED_CYCLE


def test_pretrain_classifier_with_same_seed_gives_same_weights():
    first, second = (
        pretrain_classifier(EXAMPLES, fold_count=2, step_count=3, seed=1).classifier
        for _ in range(2)
    )
    assert first.calibration == second.calibration
    for name in ("sei", "gei", "curves"):
        np.testing.assert_equal(first.get_network(name).weights, second.get_network(name).weights)


def test_pretrain_classifier_learns_to_separate_classes():
    classifier = pretrain_classifier(EXAMPLES, fold_count=2, step_count=25, seed=0).classifier
    for cycle, expected_label in ((HEALTHY_CYCLE, "normal"), (STOOPED_CYCLE, "propulsive")):
        assert classifier.classify_walk(cycle[None], [Side.RIGHT]).top_label == expected_label
