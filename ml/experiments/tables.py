"""Format experiment results as tables. The headers are also those of the CSV files."""

from collections.abc import Sequence

import numpy as np

from ml.evaluation.tables import Table
from ml.experiments import papers
from ml.experiments.example_store import ExampleStore
from ml.experiments.results import ExperimentResult

_ACCURACY_HEADER = (
    "Network",
    "Input",
    "Split",
    "Accuracy %",
    "Paper's %",
    "Balanced %",
    "By walk %",
    "Folds %",
    "Tested",
    "Epochs",
)
_HISTORY_METRICS = ("loss", "accuracy", "test_loss", "test_accuracy")
_BYTES_PER_PARAMETER = 4


def build_accuracy_table(results: Sequence[ExperimentResult]) -> Table:
    return [[*_ACCURACY_HEADER], *map(_build_accuracy_row, results)]


def build_cost_table(results: Sequence[ExperimentResult]) -> Table:
    """Tabulate size and speed, with paper A's values in parentheses. Its times are for a GPU."""
    first_results = {(result.title, _format_input(result)): result for result in reversed(results)}
    return [
        ["Network", "Input", "Trained parameters", "MB", "Training ms", "Testing ms"],
        *map(_build_cost_row, reversed(first_results.values())),
    ]


def build_confusion_matrix_table(result: ExperimentResult) -> Table:
    """Tabulate percentages of each true class, with paper A's in parentheses where it has them."""
    classes = result.store.classes
    matrix = result.confusion_matrix
    is_cross_dataset = result.protocol == papers.CROSS_DATASET_PROTOCOL
    has_paper_values = is_cross_dataset and set(classes) == set(papers.A_CLASSES)
    labels = papers.A_CLASSES if has_paper_values else classes
    class_indices = [classes.index(label) for label in labels]
    table: Table = [["True class", *labels, "Tested"]]
    for row_index, true_label in enumerate(labels):
        counts = matrix[class_indices[row_index], class_indices]
        cells = [f"{100 * count / counts.sum():.0f}" if counts.any() else "" for count in counts]
        if has_paper_values:
            cells = _append_paper_values(cells, papers.A_CONFUSION[row_index])
        table.append([true_label, *cells, str(counts.sum())])
    return table


def build_data_table(store: ExampleStore) -> Table:
    """Tabulate each class's examples, recordings, subjects and collections."""
    table: Table = [["Class", "Examples", "Walks", "People", "From"]]
    for class_index, label in enumerate(store.classes):
        is_in_class = store.labels == class_index
        table.append(
            [
                label,
                str(is_in_class.sum()),
                str(len(np.unique(store.recording_indices[is_in_class]))),
                str(len(np.unique(store.subject_ids[is_in_class]))),
                ", ".join(np.unique(store.collections[is_in_class])),
            ]
        )
    return table


def build_history_table(results: Sequence[ExperimentResult]) -> Table:
    """Tabulate the learning curves, with one row for each epoch of each fold."""
    table: Table = [["network", "input", "split", "fold", "epoch", *_HISTORY_METRICS]]
    for result in results:
        for split, fold in zip(result.splits, result.fold_results, strict=True):
            identifiers = [result.title, _format_input(result), result.protocol, split.name]
            for epoch, metrics in enumerate(fold.history, start=1):
                cells = [
                    f"{metrics[key]:.4f}" if key in metrics else "" for key in _HISTORY_METRICS
                ]
                table.append([*identifiers, str(epoch), *cells])
    return table


def format_heading(result: ExperimentResult) -> str:
    return f"{result.title}, {_format_input(result)}, {result.protocol}"


def _build_accuracy_row(result: ExperimentResult) -> list[object]:
    identifiers = [result.title, _format_input(result), result.protocol]
    if result.has_diverged:
        return [*identifiers, "diverged", *[""] * 6]
    accuracies = result.fold_accuracies
    fold_range = f"{min(accuracies):.0f} to {max(accuracies):.0f} in {len(accuracies)}"
    subject_count = len(np.unique(result.store.subject_ids[result.test_indices]))
    return [
        *identifiers,
        f"{result.accuracy:.2f}",
        str(result.paper_accuracy or ""),
        f"{result.balanced_accuracy:.1f}",
        f"{result.recording_accuracy:.1f}",
        fold_range if len(accuracies) > 1 else "",
        f"{len(result.test_indices)} of {subject_count} people",
        str(result.training_config.epoch_count),
    ]


def _build_cost_row(result: ExperimentResult) -> list[object]:
    fold = result.fold_results[0]
    processed_count = result.training_config.epoch_count * len(result.splits[0].train_indices)
    cells = [
        f"{fold.trainable_parameter_count:,}",
        f"{fold.parameter_count * _BYTES_PER_PARAMETER / 1e6:.1f}",
        f"{1000 * fold.train_s / processed_count:.1f}",
        f"{fold.test_ms:.1f}",
    ]
    if paper_costs := papers.A_COSTS.get(result.title):
        cells = _append_paper_values(cells, paper_costs)
    return [result.title, _format_input(result), *cells]


def _append_paper_values(cells: Sequence[str], paper_values: Sequence[float]) -> list[str]:
    return [f"{cell} ({value:,})" for cell, value in zip(cells, paper_values, strict=True)]


def _format_input(result: ExperimentResult) -> str:
    size_px = result.training_config.architecture_config.size_px
    return f"{result.store.preprocessing.form} {size_px} px"
