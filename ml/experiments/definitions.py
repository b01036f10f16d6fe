"""The papers' experiments, and a comparison of any architectures on any data."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ml.datasets.errors import ResearchInputError
from ml.experiments import papers
from ml.experiments.architectures.config import (
    DEFAULT_BLOCK_COUNTS,
    OPTIMIZERS,
    SWEEPS,
    ArchitectureConfig,
)
from ml.experiments.config import ExperimentConfig
from ml.experiments.example_store import ExampleStore
from ml.experiments.protocols import (
    FRAME_PROTOCOL,
    split_across_datasets,
    split_overlapping_triples,
)
from ml.experiments.results import ExperimentResult
from ml.experiments.runner import ExperimentRunner
from ml.experiments.training_config import TrainingConfig


@dataclass(frozen=True)
class Experiment:
    title: str
    run: Callable[[ExperimentConfig], Iterator[ExperimentResult]]


def run_paper_a(config: ExperimentConfig) -> Iterator[ExperimentResult]:
    """Cross-validate on GAIT-IT and, if the data includes GAIT-IST, test on that too."""
    runner = ExperimentRunner(config, list(papers.A_COSTS))
    collections = {source.collection for source in runner.sources}
    if "gait-it" not in collections or collections - {"gait-it", "gait-ist"}:
        raise ResearchInputError(
            "paper-a requires GAIT-IT, optionally with GAIT-IST. For other data, use compare."
        )
    forms = [config.form] if config.form else ["gei", "sei"]
    stores = {
        (architecture, form): runner.get_store(architecture, form)
        for architecture in runner.architectures
        for form in forms
    }
    for (architecture, form), store in stores.items():
        training_config = runner.build_training_config(architecture, store)
        protocols = {papers.TEN_FOLD_PROTOCOL: split_overlapping_triples(store, "gait-it")}
        if "gait-ist" in collections:
            protocols[papers.CROSS_DATASET_PROTOCOL] = split_across_datasets(
                store, "gait-it", "gait-ist"
            )
        for protocol, splits in protocols.items():
            paper_accuracy = papers.A_ACCURACY.get((protocol, architecture), {}).get(form)
            yield runner.run_protocol(
                architecture, protocol, training_config, store, splits, paper_accuracy
            )


def run_paper_b(config: ExperimentConfig) -> Iterator[ExperimentResult]:
    """Train each of paper B's architectures on a sample of single frames."""
    runner = ExperimentRunner(config, list(papers.B_ACCURACY))
    for architecture in runner.architectures:
        store = runner.get_store(architecture, config.form or "frame", papers.B_FRAME_COUNT)
        training_config = runner.build_training_config(architecture, store)
        paper_accuracy = papers.B_ACCURACY.get(architecture)
        yield from _run_protocols(runner, architecture, training_config, store, paper_accuracy)


def run_paper_b_sweeps(config: ExperimentConfig) -> Iterator[ExperimentResult]:
    """Vary one hyperparameter at a time. The baseline that the sweeps share is trained once."""
    runner = ExperimentRunner(config, ["cnn6"])
    for architecture in runner.architectures:
        store = runner.get_store(architecture, config.form or "frame", papers.B_FRAME_COUNT)
        baseline = runner.build_training_config(architecture, store)
        for sweep in config.sweeps or SWEEPS:
            for value, training_config in _build_sweep(sweep, baseline).items():
                value_label = ("on" if value else "off") if isinstance(value, bool) else value
                title = f"{architecture}, {sweep} {value_label}"
                paper_accuracy = papers.B_SWEEP_ACCURACY.get((architecture, sweep, value))
                yield from _run_protocols(runner, title, training_config, store, paper_accuracy)


def run_comparison(config: ExperimentConfig) -> Iterator[ExperimentResult]:
    """Train each architecture on the same folds of any data set."""
    runner = ExperimentRunner(config, ["gait-cnn", "mobilenetv2"])
    for architecture in runner.architectures:
        store = runner.get_store(architecture, config.form or "gei")
        training_config = runner.build_training_config(architecture, store)
        yield from _run_protocols(runner, architecture, training_config, store, None)


def _run_protocols(
    runner: ExperimentRunner,
    title: str,
    training_config: TrainingConfig,
    store: ExampleStore,
    paper_accuracy: float | None,
) -> Iterator[ExperimentResult]:
    """Run each protocol; attach `paper_accuracy` only where the task is the same as paper B's."""
    has_paper_b_data = store.preprocessing.form == "frame" and store.classes == papers.B_CLASSES
    for protocol, splits in runner.build_protocols(store).items():
        reference = paper_accuracy if has_paper_b_data and protocol == FRAME_PROTOCOL else None
        yield runner.run_protocol(title, protocol, training_config, store, splits, reference)


def _build_sweep(sweep: str, baseline: TrainingConfig) -> dict[object, TrainingConfig]:
    """Return a variant of `baseline` for each value of the hyperparameter `sweep`."""
    if sweep == "epochs":
        counts = (math.ceil(baseline.epoch_count * fifths / 5) for fifths in (1, 2, 3, 5))
        return {count: replace(baseline, epoch_count=count) for count in counts}
    if sweep == "augmentation":
        return {flag: replace(baseline, use_augmentation=flag) for flag in (False, True)}
    if sweep == "optimiser":
        return {name: replace(baseline, optimizer=name) for name in OPTIMIZERS}
    variants = _build_architecture_sweep(sweep, baseline.architecture_config)
    return {
        value: replace(baseline, architecture_config=variant) for value, variant in variants.items()
    }


def _build_architecture_sweep(
    sweep: str, baseline: ArchitectureConfig
) -> dict[float, ArchitectureConfig]:
    default_count = DEFAULT_BLOCK_COUNTS.get(baseline.architecture)
    if default_count is None:
        return {}
    # The default is written as None, so that its variant has the baseline's cache key.
    if sweep == "convolutions":
        return {
            count: replace(baseline, block_count=None if count == default_count else count)
            for count in (4, 5, 6)
        }
    if sweep == "dropout":
        return {
            count: replace(baseline, dropout_layer_count=None if count == default_count else count)
            for count in (0, 3, default_count)
        }
    return {penalty: replace(baseline, l2_penalty=penalty) for penalty in (0, 0.0001, 0.001)}


EXPERIMENTS = {
    "paper-a": Experiment(papers.PAPER_A_TITLE, run_paper_a),
    "paper-b": Experiment(papers.PAPER_B_TITLE, run_paper_b),
    "paper-b-sweeps": Experiment(f"{papers.PAPER_B_TITLE}: sweeps", run_paper_b_sweeps),
    "compare": Experiment("Networks compared", run_comparison),
}
