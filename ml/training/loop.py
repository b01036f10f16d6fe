"""The mini-batch training loop that pretraining, fine-tuning and the experiments share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import keras

from ml.core.arrays import FloatArray, IndexArray

LABEL_SMOOTHING = 0.03


@dataclass(frozen=True)
class Batch:
    inputs: FloatArray
    targets: FloatArray | IndexArray
    sample_weights: FloatArray | None = None


@dataclass(frozen=True)
class TrainingJob:
    """A compiled network and the source of its batches."""

    network: keras.Model
    batches: Iterator[Batch]
    step_metrics: list[Any] = field(default_factory=list)
    """What `train_on_batch` returned at each completed step: the loss, and any compiled metrics."""


def run_training_loop(
    jobs: Sequence[TrainingJob],
    step_count: int,
    report_progress: Callable[[float], None] | None = None,
) -> None:
    """Train each of `jobs` on one batch per step, and report the completed fraction after each.

    `Model.fit` prefetches a varying number of batches, so a seeded generator that is used again
    after training would not be reproducible. This loop requests each batch when it needs it.
    """
    for step in range(1, step_count + 1):
        for job in jobs:
            batch = next(job.batches)
            metrics = job.network.train_on_batch(batch.inputs, batch.targets, batch.sample_weights)
            job.step_metrics.append(metrics)
        if report_progress:
            report_progress(step / step_count)
