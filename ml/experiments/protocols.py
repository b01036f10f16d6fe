"""The evaluation protocols: how an example store is split into training and test sets.

A run's cache key includes its indices, so a change of assignment makes experiments start again.
"""

from dataclasses import dataclass

import numpy as np

from ml.core.arrays import BoolArray, IndexArray
from ml.datasets.errors import ResearchInputError
from ml.datasets.sources import get_natural_sort_key
from ml.experiments.example_store import ExampleStore
from ml.training.cross_validation import split_subject_folds

SUBJECT_PROTOCOL = "by person"
FRAME_PROTOCOL = "by frame"
_TEST_FRAME_FRACTION = 0.2


@dataclass(frozen=True)
class Split:
    name: str
    train_indices: IndexArray
    test_indices: IndexArray


def split_by_frame(store: ExampleStore, seed: int) -> list[Split]:
    """Return paper B's random split, which leaks subjects and even recordings into the test set."""
    ranks = np.random.default_rng(seed).permutation(len(store.labels))
    is_test = ranks < round(_TEST_FRAME_FRACTION * len(ranks))
    return [_split_by_masks(store, FRAME_PROTOCOL, ~is_test, is_test)]


def split_by_subject(store: ExampleStore, fold_count: int, seed: int) -> list[Split]:
    """Return subject-wise folds, stratified by the set of classes that each subject has."""
    subject_order = np.random.default_rng(seed).permutation(np.unique(store.subject_ids)).tolist()
    if len(subject_order) < fold_count:
        raise ResearchInputError(
            f"--folds: {fold_count} folds need at least {fold_count} subjects, "
            f"but the data has {len(subject_order)}."
        )
    subject_order.sort(
        key=lambda subject_id: np.unique(store.labels[store.subject_ids == subject_id]).tolist()
    )
    folds = split_subject_folds(store.subject_ids.tolist(), subject_order, fold_count)
    return [
        _validate_split(store, Split(f"fold {number}", train_indices, test_indices))
        for number, (train_indices, test_indices) in enumerate(folds, start=1)
    ]


def split_overlapping_triples(store: ExampleStore, collection: str) -> list[Split]:
    """Return paper A's folds of `collection`: fold k tests subjects 2k-1, 2k and 2k+1.

    The test sets overlap, which `PredefinedSplit` cannot express.
    """
    is_in_collection = store.collections == collection
    subject_ids = sorted(
        set(store.subject_ids[is_in_collection].tolist()), key=get_natural_sort_key
    )
    splits = []
    for number, start in enumerate(range(0, len(subject_ids) - 1, 2), start=1):
        is_test = is_in_collection & np.isin(store.subject_ids, subject_ids[start : start + 3])
        splits.append(
            _split_by_masks(store, f"fold {number}", is_in_collection & ~is_test, is_test)
        )
    return splits


def split_across_datasets(
    store: ExampleStore, train_collection: str, test_collection: str
) -> list[Split]:
    """Train on one collection and test on another. A subject who is in both is only tested."""
    is_test = store.collections == test_collection
    is_test_subject = np.isin(store.subject_ids, store.subject_ids[is_test])
    is_train = (store.collections == train_collection) & ~is_test_subject
    return [_split_by_masks(store, f"{train_collection} to {test_collection}", is_train, is_test)]


def _split_by_masks(
    store: ExampleStore, name: str, is_train: BoolArray, is_test: BoolArray
) -> Split:
    return _validate_split(store, Split(name, np.flatnonzero(is_train), np.flatnonzero(is_test)))


def _validate_split(store: ExampleStore, split: Split) -> Split:
    """Return `split` if its training set contains every class."""
    if missing_indices := set(range(len(store.classes))) - set(store.labels[split.train_indices]):
        raise ResearchInputError(
            f"Split '{split.name}' has no training examples of class "
            f"'{store.classes[min(missing_indices)]}'. "
            "Each class needs subjects in two or more folds."
        )
    return split
