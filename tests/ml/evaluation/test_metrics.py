from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from ml.evaluation.metrics import (
    compute_balanced_accuracy_pct,
    compute_confusion_rows,
    compute_label_rate,
)
from tests.support.predictions import create_predictions


@given(st.lists(st.sampled_from(["normal", "other"]), min_size=1, max_size=60))
def test_compute_label_rate_gives_the_wilson_interval(labels):
    rate = compute_label_rate(create_predictions("normal", labels), ["normal"])
    low, high = binomtest(labels.count("normal"), len(labels)).proportion_ci(method="wilson")
    assert abs(rate["low"] - 100 * low) + abs(rate["high"] - 100 * high) <= 1.01


def test_compute_label_rate_interval_does_not_narrow_with_repeated_subjects():
    for recording_count in (3, 30):
        predictions = create_predictions("normal", ["normal"] * recording_count, subject_count=3)
        rate = compute_label_rate(predictions, ["normal"])
        assert (rate["low"], rate["walks"]) == (44, recording_count)


def test_compute_confusion_rows_lists_abstentions_and_rejections():
    predictions = create_predictions("steppage", ["steppage"] * 8 + ["uncertain", None])
    (row,) = compute_confusion_rows(predictions)
    assert list(row["answers"]) == ["steppage", "uncertain", "refused"]


def test_compute_balanced_accuracy_averages_over_true_classes_only():
    true_labels = ["normal"] * 4 + ["other"]
    predicted_labels = ["normal", "normal", "uncertain", "spastic", "other"]
    assert compute_balanced_accuracy_pct(true_labels, predicted_labels) == 75
