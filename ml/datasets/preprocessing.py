"""Convert a recording's source files into network inputs: frames, sequences or energy images."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ml.classifier.segment_angles import compute_cycle_angles
from ml.core.arrays import BoolArray, FloatArray
from ml.core.errors import InputRejectedError
from ml.datasets.errors import ResearchInputError
from ml.datasets.masks import (
    SkipCallback,
    extract_chroma_key_masks,
    extract_mask,
    is_energy_image,
    read_images,
    subtract_background,
)
from ml.datasets.silhouette_sequence import build_silhouette_sequence, crop_silhouette
from ml.datasets.sources import RecordingSource, SourceKind
from ml.energy_images.alignment import align_energy_image, resize_square
from ml.energy_images.gei import compute_gei
from ml.energy_images.sei import compute_sei
from ml.pipeline.pose_network import get_pose_network
from ml.pipeline.walk import find_walk
from ml.pose.openpose import read_openpose_directory
from ml.pose.track import PoseTrack
from ml.pose.tracker import track_people
from ml.video.decode import read_frames

_ENERGY_IMAGE_KINDS = (SourceKind.GEIS, SourceKind.SEIS)
_SILHOUETTE_KINDS = (SourceKind.SILHOUETTES, SourceKind.IMAGES, SourceKind.VIDEO)
# In order of preference.
_SOURCE_KINDS_BY_FORM = {
    "frame": _SILHOUETTE_KINDS,
    "sequence": _SILHOUETTE_KINDS,
    "gei": (SourceKind.GEIS, *_SILHOUETTE_KINDS),
    "sei": (
        SourceKind.SEIS,
        SourceKind.SKELETONS,
        SourceKind.KEYPOINTS,
        SourceKind.IMAGES,
        SourceKind.VIDEO,
    ),
}
# The name of a provided energy image that covers a whole recording and not one cycle.
_WHOLE_RECORDING_PREFIX = "full."


@dataclass(frozen=True)
class PreprocessingConfig:
    form: str
    """The input representation: "frame", "sequence", "gei" or "sei"."""
    size_px: int
    aggregation: str = "cycle"
    """What one energy image covers: a "cycle" or the whole "walk"."""
    sequence_length: int = 8
    frame_stride: int = 3
    """The distance between consecutive frames of a sequence."""
    use_whole_frames: bool = False
    use_chroma_key: bool = False
    rebuild_energy_images: bool = False
    """Whether to ignore the energy images that a data set provides."""
    fps: float | None = None
    """The frame rate of OpenPose files."""

    def to_dict(self) -> dict[str, object]:
        """Return the values under the names, and in the order, that cache keys use."""
        return {
            "form": self.form,
            "size_px": self.size_px,
            "per": self.aggregation,
            "frames": self.sequence_length,
            "every": self.frame_stride,
            "whole_frames": self.use_whole_frames,
            "chroma_key": self.use_chroma_key,
            "rebuild": self.rebuild_energy_images,
            "fps": self.fps,
        }


def select_best_sources(
    sources: Iterable[RecordingSource], config: PreprocessingConfig
) -> list[RecordingSource]:
    """Return, for each recording, the source whose kind is preferred for `config.form`."""
    kinds = list(_SOURCE_KINDS_BY_FORM[config.form])
    if config.rebuild_energy_images:
        kinds = [kind for kind in kinds if kind not in _ENERGY_IMAGE_KINDS]
    sources_by_recording = defaultdict(list)
    for source in sources:
        if source.kind in kinds:
            subject_id = source.original_subject_id or source.subject_id
            key = (source.collection, subject_id, source.label, source.recording_name)
            sources_by_recording[key].append(source)
    return [
        min(candidates, key=lambda source: kinds.index(source.kind))
        for candidates in sources_by_recording.values()
    ]


def sample_frames(
    sources: Sequence[RecordingSource], frame_count: int, seed: int
) -> list[RecordingSource]:
    """Keep `frame_count` random image files, divided equally among the classes, and all videos."""
    rng = np.random.default_rng(seed)
    labels = sorted({source.label for source in sources})
    sampled_sources = [source for source in sources if source.kind is SourceKind.VIDEO]
    image_sources = [source for source in sources if source.kind is not SourceKind.VIDEO]
    for class_index, label in enumerate(labels):
        class_sources = [source for source in image_sources if source.label == label]
        class_quota = len(range(class_index, frame_count, len(labels)))
        ranks = rng.permutation(sum(len(source.file_names) for source in class_sources))
        selection_flags = iter(ranks < class_quota)
        for source in class_sources:
            if file_names := tuple(name for name in source.file_names if next(selection_flags)):
                sampled_sources.append(replace(source, file_names=file_names))
    return sampled_sources


def generate_examples(
    source: RecordingSource, config: PreprocessingConfig, on_skip: SkipCallback
) -> Iterator[FloatArray]:
    """Yield examples from 0 to 1, as [row, column] or, for a sequence, [frame, row, column].

    An unusable file or source is reported to `on_skip`, and raises no error.
    """
    path = next(source.paths) if source.kind is SourceKind.VIDEO else source.directory
    is_empty = True
    try:
        for example in _convert_source(source, config, on_skip):
            is_empty = False
            yield example
    except (InputRejectedError, ResearchInputError, OSError) as error:
        on_skip(path, str(error))
    else:
        if is_empty:
            requirements = {"frame": "complete silhouette", "sequence": "long enough pass"}
            requirement = requirements.get(config.form, f"complete {config.aggregation}")
            on_skip(path, f"The recording contains no {requirement}.")


def _convert_source(
    source: RecordingSource, config: PreprocessingConfig, on_skip: SkipCallback
) -> Iterator[FloatArray]:
    if config.form in ("gei", "sei"):
        for image in _load_energy_images(source, config, on_skip):
            if image.any():
                yield resize_square(align_energy_image(image), config.size_px)
    elif _contains_energy_images(source, config):
        raise ResearchInputError("Expected frames, but the files are energy images.")
    elif config.form == "sequence":
        yield from _generate_sequences(source, config, on_skip)
    else:
        for _, mask in _read_masks(source, config, on_skip):
            if silhouette := crop_silhouette(mask):
                frame = mask if config.use_whole_frames else silhouette.mask
                yield resize_square(frame.astype(np.float32), config.size_px)


def _generate_sequences(
    source: RecordingSource, config: PreprocessingConfig, on_skip: SkipCallback
) -> Iterator[FloatArray]:
    """Yield the windows of each pass, with an overlap of one half."""
    silhouettes = build_silhouette_sequence(_read_masks(source, config, on_skip))
    span = (config.sequence_length - 1) * config.frame_stride + 1
    for pass_indices in silhouettes.find_passes():
        for start in range(0, len(pass_indices) - span + 1, math.ceil(span / 2)):
            indices = pass_indices[start : start + span : config.frame_stride]
            frames = (silhouettes.get_right_facing_frame(i).astype(np.float32) for i in indices)
            yield np.array([resize_square(frame, config.size_px) for frame in frames])


def _load_energy_images(
    source: RecordingSource, config: PreprocessingConfig, on_skip: SkipCallback
) -> Iterable[FloatArray]:
    if source.kind in _ENERGY_IMAGE_KINDS or _contains_energy_images(source, config):
        return _read_provided_energy_images(source, config, on_skip)
    is_chroma_keyed = config.use_chroma_key and config.form == "gei"
    needs_tracking = source.kind is SourceKind.VIDEO and not is_chroma_keyed
    if source.kind is SourceKind.KEYPOINTS or needs_tracking:
        return _aggregate_cycles(_compute_pose_energy_images(source, config), config)
    silhouettes = build_silhouette_sequence(_read_masks(source, config, on_skip))
    frame_count = len(silhouettes.packed_frames)
    is_kind_unknown = source.kind is SourceKind.IMAGES and frame_count > 0
    if is_kind_unknown and silhouettes.are_skeletons != (config.form == "sei"):
        raise ResearchInputError("A GEI requires silhouettes, and an SEI rendered skeletons.")
    spans = [range(frame_count)] if config.aggregation == "walk" else silhouettes.find_cycles()
    return (silhouettes.compute_energy_image(indices) for indices in spans if indices)


def _read_provided_energy_images(
    source: RecordingSource, config: PreprocessingConfig, on_skip: SkipCallback
) -> Iterable[FloatArray]:
    if not source.recording_name:
        # The files are directly in a subject's directory, so they cannot be grouped by recording.
        return (subtract_background(pixels) for _, pixels in read_images(source.paths, on_skip))
    whole_paths = [
        path for path in source.paths if path.name.lower().startswith(_WHOLE_RECORDING_PREFIX)
    ]
    cycle_paths = [path for path in source.paths if path not in whole_paths]
    paths = whole_paths if whole_paths and config.aggregation == "walk" else cycle_paths
    images = [subtract_background(pixels) for _, pixels in read_images(paths, on_skip)]
    return _aggregate_cycles([align_energy_image(image) for image in images if image.any()], config)


def _aggregate_cycles(images: list[FloatArray], config: PreprocessingConfig) -> list[FloatArray]:
    return [np.mean(images, axis=0)] if config.aggregation == "walk" and images else images


def _contains_energy_images(source: RecordingSource, config: PreprocessingConfig) -> bool:
    """Classify the images of a generic directory by a majority vote of up to five of them."""
    if source.kind is not SourceKind.IMAGES or config.use_chroma_key:
        return False
    sample_paths = islice(source.paths, 0, None, 1 + len(source.file_names) // 5)
    votes = [is_energy_image(pixels) for _, pixels in read_images(sample_paths, lambda *_: None)]
    return 2 * sum(votes) > len(votes)


def _compute_pose_energy_images(
    source: RecordingSource, config: PreprocessingConfig
) -> list[FloatArray]:
    if source.kind is SourceKind.KEYPOINTS:
        tracks = read_openpose_directory(source.directory, config.fps)
    else:
        tracks = _track_video(source)
    cycles = find_walk(tracks).cycles
    if config.form == "sei":
        return [compute_sei(compute_cycle_angles(cycle)) for cycle in cycles]
    return [gei for cycle in cycles if (gei := compute_gei([cycle])) is not None]


def _read_masks(
    source: RecordingSource, config: PreprocessingConfig, on_skip: SkipCallback
) -> Iterable[tuple[int, BoolArray]]:
    """Return pairs of frame number and foreground mask."""
    if source.kind is SourceKind.VIDEO:
        if config.use_chroma_key:
            path = next(source.paths)
            return extract_chroma_key_masks(
                lambda: enumerate(frame.rgb for frame in read_frames(path))
            )
        return enumerate(_generate_tracked_silhouettes(source))
    if config.use_chroma_key and source.kind is SourceKind.IMAGES:
        return extract_chroma_key_masks(lambda: read_images(source.paths, on_skip))
    return ((index, extract_mask(pixels)) for index, pixels in read_images(source.paths, on_skip))


def _generate_tracked_silhouettes(source: RecordingSource) -> Iterator[BoolArray]:
    for track in find_walk(_track_video(source)).tracked_person.tracks:
        for packed_silhouette in track.silhouettes:
            yield np.unpackbits(packed_silhouette, axis=-1).astype(bool)


def _track_video(source: RecordingSource) -> tuple[PoseTrack, ...]:
    return track_people(read_frames(next(source.paths)), get_pose_network())
