"""Assign subjects to cross-validation folds or to a holdout set.

The assignments are fixed by results that users hold: the shipped model card, resumed experiments
and each clinic's held-out patients. scikit-learn's `StratifiedGroupKFold` would assign differently.
Web processes import this module, so it uses only the standard library.
"""

from collections import Counter
from collections.abc import Iterable, Mapping


def assign_folds(subject_ids: Iterable[str], fold_count: int) -> dict[str, int]:
    """Return each subject's fold index, assigned round-robin in order of first appearance.

    Sort `subject_ids` by stratum first, so that each fold gets an equal part of each stratum.
    """
    unique_ids = dict.fromkeys(subject_ids)
    return {subject_id: index % fold_count for index, subject_id in enumerate(unique_ids)}


def assign_holdout[K](
    labels: Mapping[K, set[str]], roles: Mapping[K, bool | None], interval: int
) -> dict[K, bool]:
    """Hold out one in `interval` subjects of each label, and return only the new assignments.

    `roles` gives each subject's existing assignment, which never changes: True if held out, False
    if used for training, and None if unassigned. A subject with several `labels` counts towards the
    rarest of them.
    """
    label_counts = Counter(label for subject_labels in labels.values() for label in subject_labels)
    assigned_counts = Counter[str]()
    held_out_counts = Counter[str]()
    new_roles = {}
    for subject_id in sorted(roles, key=lambda key: roles[key] is None):
        stratum = min(labels[subject_id], key=lambda label: (label_counts[label], label))
        assigned_counts[stratum] += 1
        is_held_out = roles[subject_id]
        if is_held_out is None:
            is_held_out = held_out_counts[stratum] < assigned_counts[stratum] // interval
            new_roles[subject_id] = is_held_out
        held_out_counts[stratum] += is_held_out
    return new_roles
