"""An experiment's options, and the data sources that they select."""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from ml.datasets.discovery import find_sources
from ml.datasets.errors import ResearchInputError
from ml.datasets.gait_it import REPEAT_SUBJECT_IDS
from ml.datasets.preprocessing import PreprocessingConfig
from ml.datasets.sources import RecordingSource


@dataclass(frozen=True)
class ExperimentConfig:
    """The options of `experiment` and `energy-images`. None selects the paper's own setting."""

    data_directories: Sequence[Path]
    output_directory: Path
    architectures: Sequence[str] | None = None
    sweeps: Sequence[str] | None = None
    form: str | None = None
    split_unit: str = "person"
    fold_count: int = 5
    max_fold_count: int | None = None
    """How many of the folds to run; by default all."""
    epoch_count: int | None = None
    size_px: int | None = None
    optimizer: str | None = None
    use_augmentation: bool | None = None
    sample_size: int | None = None
    seed: int = 0
    use_bfloat16: bool = False
    weights_directory: Path | None = None
    aggregation: str = PreprocessingConfig.aggregation
    sequence_length: int = PreprocessingConfig.sequence_length
    frame_stride: int = PreprocessingConfig.frame_stride
    use_whole_frames: bool = PreprocessingConfig.use_whole_frames
    use_chroma_key: bool = PreprocessingConfig.use_chroma_key
    rebuild_energy_images: bool = PreprocessingConfig.rebuild_energy_images
    fps: float | None = PreprocessingConfig.fps
    exclude_patterns: Sequence[str] = ()
    subject_aliases: Sequence[tuple[str, str]] = ()
    """Pairs of an alias and the subject ID that replaces it."""

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> ExperimentConfig:
        """Build a config from command-line `options`, keyed by argparse destination name."""
        return cls(
            data_directories=options["data"],
            output_directory=options["out"],
            architectures=options.get("models", cls.architectures),
            sweeps=options.get("sweeps", cls.sweeps),
            form=options.get("form", cls.form),
            split_unit=options.get("split", cls.split_unit),
            fold_count=options.get("folds", cls.fold_count),
            max_fold_count=options.get("first_folds", cls.max_fold_count),
            epoch_count=options.get("epochs", cls.epoch_count),
            size_px=options.get("size", cls.size_px),
            optimizer=options.get("optimiser", cls.optimizer),
            use_augmentation=options.get("augment", cls.use_augmentation),
            sample_size=options.get("sample", cls.sample_size),
            seed=options.get("seed", cls.seed),
            use_bfloat16=options.get("bfloat16", cls.use_bfloat16),
            weights_directory=options.get("weights", cls.weights_directory),
            aggregation=options.get("per", cls.aggregation),
            sequence_length=options.get("frames", cls.sequence_length),
            frame_stride=options.get("every", cls.frame_stride),
            use_whole_frames=options.get("whole_frames", cls.use_whole_frames),
            use_chroma_key=options.get("chroma_key", cls.use_chroma_key),
            rebuild_energy_images=options.get("rebuild", cls.rebuild_energy_images),
            fps=options.get("fps", cls.fps),
            exclude_patterns=options.get("leave_out", cls.exclude_patterns),
            subject_aliases=options.get("same_person", cls.subject_aliases),
        )

    def build_preprocessing_config(self, form: str, size_px: int) -> PreprocessingConfig:
        return PreprocessingConfig(
            form=form,
            size_px=size_px,
            aggregation=self.aggregation,
            sequence_length=self.sequence_length,
            frame_stride=self.frame_stride,
            use_whole_frames=self.use_whole_frames,
            use_chroma_key=self.use_chroma_key,
            rebuild_energy_images=self.rebuild_energy_images,
            fps=self.fps,
        )


def select_sources(config: ExperimentConfig) -> list[RecordingSource]:
    """Find the sources in `config.data_directories`, and apply the exclusions and aliases."""
    sources = _find_unique_sources(config.data_directories)
    subject_ids = {source.subject_id for source in sources}
    aliases = _validate_aliases(config.subject_aliases, subject_ids)
    for pattern in config.exclude_patterns:
        sources = _exclude_sources(sources, pattern)
    unresolved_ids = subject_ids.intersection(REPEAT_SUBJECT_IDS) - {*aliases, *aliases.values()}
    for subject_id in sorted(unresolved_ids):
        message = f"Left out {subject_id}: it may duplicate another subject; see --same-person."
        print(message, file=sys.stderr)
    return [
        _apply_alias(source, aliases)
        for source in sources
        if source.subject_id not in unresolved_ids
    ]


def _find_unique_sources(roots: Sequence[Path]) -> list[RecordingSource]:
    """Return each source once, even if a root is repeated or lies inside another."""
    sources = {}
    name_counts = Counter[str]()
    for root in roots:
        root_name = root.resolve().name
        name_counts[root_name] += 1
        for source in find_sources(root):
            key = (source.directory.resolve(), source.recording_name, source.kind)
            # A generic data set is named after its root, so roots of the same name are numbered.
            is_generic = source.collection == root_name and "/" not in source.subject_id
            if is_generic and name_counts[root_name] > 1:
                sources[key] = replace(source, collection=f"{root_name}-{name_counts[root_name]}")
            else:
                sources[key] = source
    return list(sources.values())


def _validate_aliases(pairs: Sequence[tuple[str, str]], subject_ids: set[str]) -> dict[str, str]:
    """Return the subject ID for each alias in `pairs`."""
    aliases = dict(pairs)
    if len(aliases) < len(set(pairs)):
        raise ResearchInputError(
            "--same-person: an ID may precede '=' only once. For three IDs, use B=A and C=A."
        )
    if unknown_ids := {*aliases, *aliases.values()} - subject_ids:
        raise ResearchInputError(
            f"--same-person: unknown subject ID '{min(unknown_ids)}'. "
            f"A valid ID is '{min(subject_ids)}'."
        )
    if chained_ids := aliases.keys() & aliases.values():
        raise ResearchInputError(
            f"--same-person: '{min(chained_ids)}' is on both sides of '='. "
            "Map all of a subject's aliases to one ID."
        )
    return aliases


def _exclude_sources(sources: list[RecordingSource], pattern: str) -> list[RecordingSource]:
    remaining = [source for source in sources if not fnmatch(_format_path(source), pattern)]
    if len(remaining) in (0, len(sources)):
        example = f" A valid pattern is '{_format_path(sources[0])}'." if sources else ""
        raise ResearchInputError(
            f"--leave-out: '{pattern}' matches no recording, or all of them.{example}"
        )
    return remaining


def _format_path(source: RecordingSource) -> str:
    return f"{source.label}/{source.subject_id}/{source.recording_name}"


def _apply_alias(source: RecordingSource, aliases: Mapping[str, str]) -> RecordingSource:
    if source.subject_id not in aliases:
        return source
    return replace(
        source, subject_id=aliases[source.subject_id], original_subject_id=source.subject_id
    )
