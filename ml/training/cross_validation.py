"""Subject-wise cross-validation splits."""

from collections.abc import Iterable, Sequence

from sklearn.model_selection import PredefinedSplit

from ml.core.arrays import IndexArray
from ml.training.splits import assign_folds


def split_subject_folds(
    subject_ids: Sequence[str], subject_order: Iterable[str], fold_count: int
) -> list[tuple[IndexArray, IndexArray]]:
    """Return the training and test indices of each fold; no subject is in both.

    `subject_ids` has one entry for each example. `subject_order` lists the subjects sorted by
    stratum, as `assign_folds` requires.
    """
    fold_by_subject = assign_folds(subject_order, fold_count)
    splitter = PredefinedSplit([fold_by_subject[subject_id] for subject_id in subject_ids])
    return list(splitter.split())
