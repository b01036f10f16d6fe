"""An HDF5 cache of preprocessed examples, read by batch so that a data set can exceed memory."""

import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ml.core.arrays import FloatArray, IndexArray
from ml.core.version import RELEASE
from ml.datasets.errors import ResearchInputError
from ml.datasets.preprocessing import PreprocessingConfig, generate_examples
from ml.datasets.sources import RecordingSource
from ml.energy_images.files import convert_to_uint8
from ml.experiments.cache import KeyRecord, compute_digest, write_atomically

type StringArray = NDArray[np.str_]


@dataclass(frozen=True)
class ExampleStore:
    """Preprocessed examples. `images` and each array have one entry per example."""

    images: h5py.Dataset
    preprocessing: PreprocessingConfig
    digest: str
    """Of the images and their labels."""
    classes: tuple[str, ...]
    labels: IndexArray
    """Indices into `classes`."""
    subject_ids: StringArray
    collections: StringArray
    recording_indices: IndexArray
    skipped_inputs: dict[str, str]
    """The reason, by the path of the file or directory."""

    def read_images(self, indices: IndexArray) -> FloatArray:
        """Return the examples at `indices`, with values from 0 to 1."""
        return np.array([self.images[index] for index in indices], np.float32) / np.float32(255)


def open_example_store(
    sources: Sequence[RecordingSource], config: PreprocessingConfig, cache_directory: Path
) -> ExampleStore:
    """Open the store of `sources`, building it first unless `cache_directory` has a current one."""
    path = cache_directory / f"{config.form}-{_compute_cache_key(sources, config)}.h5"
    if not path.exists():
        with write_atomically(path) as temporary_path, h5py.File(temporary_path, "w") as file:
            _write_examples(file, sources, config)
    file = h5py.File(path, locking=False)
    recording_indices = file["walks"][:]
    labels = np.array([source.label for source in sources])[recording_indices]
    skipped_inputs = json.loads(file["left_out"][()])
    for skipped_path, reason in skipped_inputs.items():
        tqdm.write(f"Left out {skipped_path}: {reason}", sys.stderr)
    if empty_classes := {source.label for source in sources} - set(labels):
        raise ResearchInputError(f"Class '{min(empty_classes)}' has no usable examples.")
    classes, class_indices = np.unique(labels, return_inverse=True)
    return ExampleStore(
        images=file["images"],
        preprocessing=config,
        digest=compute_digest(file.attrs["digest"], labels.tolist()),
        classes=tuple(classes.tolist()),
        labels=class_indices,
        subject_ids=np.array([source.subject_id for source in sources])[recording_indices],
        collections=np.array([source.collection for source in sources])[recording_indices],
        recording_indices=recording_indices,
        skipped_inputs=skipped_inputs,
    )


def _compute_cache_key(sources: Sequence[RecordingSource], config: PreprocessingConfig) -> str:
    source_digests = [_compute_source_digest(source) for source in sources]
    return compute_digest(RELEASE, KeyRecord("Preparation", config.to_dict()), source_digests)


def _compute_source_digest(source: RecordingSource) -> str:
    stats = (path.stat() for path in source.paths if path.exists())
    file_states = [(stat.st_size, stat.st_ctime) for stat in stats]
    return compute_digest(source.directory.resolve(), source.file_names, file_states)


def _write_examples(
    file: h5py.File, sources: Sequence[RecordingSource], config: PreprocessingConfig
) -> None:
    sequence_shape = (config.sequence_length,) if config.form == "sequence" else ()
    shape = (*sequence_shape, config.size_px, config.size_px)
    images = file.create_dataset(
        "images",
        (0, *shape),
        np.uint8,
        maxshape=(None, *shape),
        chunks=(1, *shape),
        compression="lzf",
    )
    digest = hashlib.sha256()
    recording_indices: list[int] = []
    skipped_inputs: dict[str, str] = {}

    def record_skipped_input(path: Path, reason: str) -> None:
        skipped_inputs[str(path)] = reason

    for index, source in enumerate(tqdm(sources, "Reading", unit="recording", leave=False)):
        for example in generate_examples(source, config, record_skipped_input):
            pixels = convert_to_uint8(example)
            images.resize(len(recording_indices) + 1, axis=0)
            images[-1] = pixels
            digest.update(pixels.tobytes())
            recording_indices.append(index)
    file["walks"] = np.array(recording_indices, int)
    file["left_out"] = json.dumps(skipped_inputs)
    file.attrs["digest"] = digest.hexdigest()
