"""CASIA B and C: silhouette sequences of healthy subjects, from a directory or an archive."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

import numpy as np

from ml.core.arrays import FloatArray
from ml.datasets.archives import read_archive_images
from ml.datasets.records import LabeledImage
from ml.datasets.sources import RecordingSource, SourceKind
from ml.pose.silhouette import IMAGE_SIZE_PX, normalize_silhouette

_DIRECTORY_PATTERNS = {
    "casia-b": re.compile(r"/(?P<subject>\d{3})/(?P<trial>(?:nm|bg|cl)-\d\d)/(?P<view>\d{3})$"),
    "casia-c": re.compile(r"/(?P<subject>\d{3})/(?P<trial>f[nqsb]\d\d)$"),
}
# By condition code: the class in an experiment, and the true label in the model card.
_CONDITION_LABELS = {
    "nm": ("normal", "normal"),
    "fn": ("normal", "normal"),
    "fq": ("fast_walk", "normal, fast"),
    "fs": ("slow_walk", "normal, slow"),
    "bg": ("with_bag", "normal, with a bag"),
    "fb": ("with_bag", "normal, with a bag"),
    "cl": ("in_coat", "normal, in a coat"),
}
_SAGITTAL_VIEW_DEG = 90
_MIN_GEI_FRAME_COUNT = 15


@dataclass(frozen=True, order=True)
class _Sequence:
    collection: str
    subject_number: str
    trial: str
    """The condition code and the trial number, such as "nm-01" or "fq00"."""
    view: str
    """The camera angle in degrees, such as "090". Empty in CASIA C."""

    @property
    def name(self) -> str:
        return f"{self.trial}-{self.view}" if self.view else self.trial

    @property
    def class_label(self) -> str:
        return _CONDITION_LABELS[self.trial[:2]][0]

    @property
    def model_card_label(self) -> str:
        if self.view and int(self.view) != _SAGITTAL_VIEW_DEG:
            return f"normal, {abs(int(self.view) - _SAGITTAL_VIEW_DEG)}° from side on"
        return _CONDITION_LABELS[self.trial[:2]][1]


def match_casia_layout(
    directory: Path, image_names: tuple[str, ...]
) -> list[RecordingSource] | None:
    """Return the source in `directory`, or None if its path is not that of a CASIA sequence."""
    sequence = _parse_directory(directory.absolute())
    if sequence is None:
        return None
    source = RecordingSource(
        collection=sequence.collection,
        subject_id=f"{sequence.collection}/{sequence.subject_number}",
        label=sequence.class_label,
        recording_name=sequence.name,
        kind=SourceKind.SILHOUETTES,
        directory=directory,
        file_names=image_names,
    )
    return [source]


def read_casia_geis(data_directory: Path) -> Iterator[LabeledImage]:
    """Yield one GEI per archived sequence, of the frames whose silhouette touches neither side."""
    for collection in _DIRECTORY_PATTERNS:
        sums: dict[_Sequence, FloatArray] = defaultdict(
            lambda: np.zeros((IMAGE_SIZE_PX, IMAGE_SIZE_PX))
        )
        frame_counts = Counter[_Sequence]()
        for path, mask in read_archive_images(data_directory / f"silhouettes/{collection}.tar.xz"):
            sequence = _parse_directory(path.parent)
            if sequence is None or mask[:, [0, -1]].any():
                continue
            silhouette = normalize_silhouette(mask - np.float32(127))
            if silhouette is not None:
                sums[sequence] += silhouette
                frame_counts[sequence] += 1
        for sequence, frame_count in sorted(frame_counts.items()):
            if frame_count >= _MIN_GEI_FRAME_COUNT:
                subject_id = f"{collection}-{sequence.subject_number}"
                gei = sums[sequence] / frame_count
                yield LabeledImage(subject_id, sequence.model_card_label, collection, gei)


def _parse_directory(directory: PurePath) -> _Sequence | None:
    for collection, pattern in _DIRECTORY_PATTERNS.items():
        if match := pattern.search(directory.as_posix().lower()):
            view = match.groupdict().get("view", "")
            return _Sequence(collection, match["subject"], match["trial"], view)
    return None
