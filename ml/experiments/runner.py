"""The steps that all experiments share: load the data, configure a network and run its folds."""

from collections.abc import Sequence

from ml.datasets.errors import ResearchInputError
from ml.datasets.preprocessing import PreprocessingConfig, sample_frames, select_best_sources
from ml.experiments.architectures.config import ARCHITECTURES, ArchitectureConfig
from ml.experiments.config import ExperimentConfig, select_sources
from ml.experiments.example_store import ExampleStore, open_example_store
from ml.experiments.protocols import (
    FRAME_PROTOCOL,
    SUBJECT_PROTOCOL,
    Split,
    split_by_frame,
    split_by_subject,
)
from ml.experiments.results import ExperimentResult
from ml.experiments.trainer import Trainer
from ml.experiments.training_config import TrainingConfig


class ExperimentRunner:
    def __init__(self, config: ExperimentConfig, default_architectures: Sequence[str]) -> None:
        self.config = config
        self.architectures = config.architectures or default_architectures
        self.sources = select_sources(config)
        self._trainer = Trainer(config.output_directory, config.weights_directory)
        self._stores: dict[PreprocessingConfig, ExampleStore] = {}
        # Fail fast: otherwise an invalid option would be reported after hours of training.
        for architecture in self.architectures:
            self._validate_architecture(architecture)

    def get_store(
        self, architecture: str, form: str, default_sample_size: int | None = None
    ) -> ExampleStore:
        """Return the examples in `form` at the input size of `architecture`, building them once."""
        preprocessing = self.config.build_preprocessing_config(
            form, self._get_size_px(architecture)
        )
        if preprocessing not in self._stores:
            sources = select_best_sources(self.sources, preprocessing)
            if len({source.label for source in sources}) < 2:
                raise ResearchInputError(
                    f"--form: the data provides '{form}' for fewer than two classes."
                )
            sample_size = self.config.sample_size or default_sample_size
            if form == "frame" and sample_size:
                sources = sample_frames(sources, sample_size, self.config.seed)
            cache_directory = self.config.output_directory / "cache"
            self._stores[preprocessing] = open_example_store(
                sources, preprocessing, cache_directory
            )
        return self._stores[preprocessing]

    def build_training_config(self, architecture: str, store: ExampleStore) -> TrainingConfig:
        """Return the defaults of `architecture`, overridden by the experiment's options."""
        defaults = ARCHITECTURES[architecture]
        frame_count = self.config.sequence_length if store.preprocessing.form == "sequence" else 1
        use_augmentation = self.config.use_augmentation
        if use_augmentation is None:
            use_augmentation = defaults.use_augmentation
        return TrainingConfig(
            architecture_config=ArchitectureConfig(
                architecture, self._get_size_px(architecture), len(store.classes), frame_count
            ),
            optimizer=self.config.optimizer or defaults.optimizer,
            epoch_count=self.config.epoch_count or defaults.epoch_count,
            use_augmentation=use_augmentation,
            seed=self.config.seed,
            use_bfloat16=self.config.use_bfloat16,
        )

    def build_protocols(self, store: ExampleStore) -> dict[str, list[Split]]:
        """Return the splits by protocol name.

        A split by frame overestimates accuracy, so the subject-wise folds are always included.
        """
        seed = self.config.seed
        protocols = {SUBJECT_PROTOCOL: split_by_subject(store, self.config.fold_count, seed)}
        if self.config.split_unit == "frame":
            protocols[FRAME_PROTOCOL] = split_by_frame(store, seed)
        return protocols

    def run_protocol(
        self,
        title: str,
        protocol: str,
        training_config: TrainingConfig,
        store: ExampleStore,
        splits: Sequence[Split],
        paper_accuracy: float | None = None,
    ) -> ExperimentResult:
        """Train and test on each of `splits`, and save the first one's network."""
        splits = splits[: self.config.max_fold_count]
        fold_results = [
            self._trainer.run_fold(training_config, store, split, save_model=index == 0)
            for index, split in enumerate(splits)
        ]
        return ExperimentResult(
            title, protocol, training_config, store, splits, fold_results, paper_accuracy
        )

    def _validate_architecture(self, architecture: str) -> None:
        if self.config.form == "sequence" and architecture != "cnn-lstm":
            raise ResearchInputError("--form sequence requires --models cnn-lstm.")
        min_size_px = ARCHITECTURES[architecture].min_size_px
        if self._get_size_px(architecture) < min_size_px:
            raise ResearchInputError(f"--size: {architecture} requires at least {min_size_px}.")
        # This raises if the weights are missing and cannot be downloaded.
        self._trainer.get_imagenet_path(architecture)

    def _get_size_px(self, architecture: str) -> int:
        return self.config.size_px or ARCHITECTURES[architecture].size_px
