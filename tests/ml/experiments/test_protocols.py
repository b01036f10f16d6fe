from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.datasets.errors import ResearchInputError
from ml.experiments.protocols import (
    split_across_datasets,
    split_by_subject,
    split_overlapping_triples,
)


def create_store_stub(subject_ids, labels):
    return SimpleNamespace(
        subject_ids=np.array(subject_ids),
        labels=np.array(labels),
        collections=np.array([subject_id.partition("/")[0] for subject_id in subject_ids]),
        classes=("a", "b"),
    )


@given(st.integers(2, 6), st.integers(6, 20), st.integers(0, 99))
def test_split_by_subject_tests_each_example_once_without_leakage(fold_count, subject_count, seed):
    subject_ids = [f"p{index}" for index in range(subject_count)]
    store = create_store_stub(subject_ids * 2, [0] * subject_count + [1] * subject_count)
    splits = split_by_subject(store, fold_count, seed)
    test_indices = np.concatenate([split.test_indices for split in splits])
    assert sorted(test_indices) == list(range(2 * subject_count))
    for split in splits:
        train_ids = set(store.subject_ids[split.train_indices])
        assert train_ids.isdisjoint(store.subject_ids[split.test_indices])


def test_split_by_subject_rejects_a_class_with_one_subject():
    with pytest.raises(ResearchInputError, match="no training examples of class 'b'"):
        split_by_subject(create_store_stub(["x", "y", "x"], [0, 0, 1]), 2, 0)


def test_split_overlapping_triples_uses_only_the_given_collection():
    subject_ids = [*(f"gait-it/s{number}" for number in range(21, 0, -1)), "gait-ist/sub1"]
    store = create_store_stub(subject_ids, [index % 2 for index in range(22)])
    splits = split_overlapping_triples(store, "gait-it")
    assert [len(split.train_indices) for split in splits] == [18] * 10
    expected_ids = {"gait-it/s9", "gait-it/s10", "gait-it/s11"}
    assert set(store.subject_ids[splits[4].test_indices]) == expected_ids


def test_paper_a_protocols_do_not_leak_a_subject_of_both_datasets():
    subject_ids = [f"gait-it/s{number}" for number in (1, 2, 3, 4, 5, 1)]
    store = create_store_stub(subject_ids, [0, 1, 0, 1, 0, 0])
    store.collections = np.array(["gait-it"] * 5 + ["gait-ist"])
    (cross_dataset_split,) = split_across_datasets(store, "gait-it", "gait-ist")
    assert list(cross_dataset_split.train_indices) == [1, 2, 3, 4]
    assert list(split_overlapping_triples(store, "gait-it")[0].test_indices) == [0, 1, 2]
