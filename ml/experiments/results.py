"""The results of an experiment: of one fold, and pooled over the folds of a protocol."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ml.core.arrays import IndexArray
from ml.evaluation.metrics import (
    compute_accuracy_pct,
    compute_balanced_accuracy_pct,
    compute_confusion_matrix,
)
from ml.experiments.example_store import ExampleStore
from ml.experiments.protocols import Split
from ml.experiments.training_config import TrainingConfig


@dataclass
class FoldResult:
    """The result after the last epoch. The test metrics in `history` never select a model."""

    history: list[dict[str, float]] = field(default_factory=list)
    """For each epoch: "loss", "accuracy" and, on some, "test_loss" and "test_accuracy"."""
    log_probabilities: list[list[float]] = field(default_factory=list)
    """As [test example, class]."""
    train_s: float = 0
    test_ms: float = 0
    """The inference time for one example."""
    parameter_count: int = 0
    trainable_parameter_count: int = 0
    run_directory: str = ""
    """Relative to the experiment's output directory."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "curve": self.history,
            "log_probabilities": self.log_probabilities,
            "train_s": self.train_s,
            "test_ms": self.test_ms,
            "parameters": self.parameter_count,
            "trained_parameters": self.trainable_parameter_count,
            "folder": self.run_directory,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> FoldResult:
        return cls(
            history=data["curve"],
            log_probabilities=data["log_probabilities"],
            train_s=data["train_s"],
            test_ms=data["test_ms"],
            parameter_count=data["parameters"],
            trainable_parameter_count=data["trained_parameters"],
            run_directory=data["folder"],
        )


@dataclass(frozen=True)
class ExperimentResult:
    """One training config on every fold of one protocol. Accuracies are in percent."""

    title: str
    protocol: str
    training_config: TrainingConfig
    store: ExampleStore
    splits: Sequence[Split]
    fold_results: Sequence[FoldResult]
    paper_accuracy: float | None = None

    @property
    def test_indices(self) -> IndexArray:
        return np.concatenate([split.test_indices for split in self.splits])

    @property
    def true_labels(self) -> IndexArray:
        return self.store.labels[self.test_indices]

    @property
    def predicted_labels(self) -> IndexArray:
        log_probabilities = np.concatenate([fold.log_probabilities for fold in self.fold_results])
        return np.asarray(log_probabilities.argmax(axis=1))

    @property
    def confusion_matrix(self) -> IndexArray:
        """Counts as [true class, predicted class]."""
        class_count = len(self.store.classes)
        return compute_confusion_matrix(self.true_labels, self.predicted_labels, class_count)

    @property
    def accuracy(self) -> float:
        return compute_accuracy_pct(self.true_labels, self.predicted_labels)

    @property
    def balanced_accuracy(self) -> float:
        return compute_balanced_accuracy_pct(self.true_labels, self.predicted_labels)

    @property
    def fold_accuracies(self) -> list[float]:
        return [100 * fold.history[-1]["test_accuracy"] for fold in self.fold_results]

    @property
    def has_diverged(self) -> bool:
        return bool(np.isnan(self.fold_accuracies).any())

    @property
    def recording_accuracy(self) -> float:
        """The accuracy of one prediction per recording, from its summed log-probabilities."""
        is_correct = []
        for split, fold in zip(self.splits, self.fold_results, strict=True):
            _, first_indices, group_indices = np.unique(
                self.store.recording_indices[split.test_indices],
                return_index=True,
                return_inverse=True,
            )
            sums = np.zeros((len(first_indices), len(self.store.classes)))
            np.add.at(sums, group_indices, fold.log_probabilities)
            true_labels = self.store.labels[split.test_indices][first_indices]
            is_correct.append(sums.argmax(axis=1) == true_labels)
        return float(100 * np.concatenate(is_correct).mean())
