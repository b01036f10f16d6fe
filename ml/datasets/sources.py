"""The description of one recording's files in a data set's directory."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class SourceKind(StrEnum):
    GEIS = "gei"
    SEIS = "sei"
    SILHOUETTES = "silhouette"
    SKELETONS = "skeleton"
    IMAGES = "images"
    """Energy images, silhouettes or rendered skeletons; the generic layout does not say which."""
    VIDEO = "video"
    KEYPOINTS = "keypoints"


@dataclass(frozen=True)
class RecordingSource:
    """One recording in one of the representations that its data set provides."""

    collection: str
    subject_id: str
    label: str
    recording_name: str
    kind: SourceKind
    directory: Path
    file_names: tuple[str, ...]
    original_subject_id: str = ""
    """The data set's own ID for the subject, if `--same-person` replaced it."""

    @property
    def paths(self) -> Iterator[Path]:
        return (self.directory / name for name in self.file_names)


def get_natural_sort_key(name: str) -> list[str | int]:
    """Return a key that compares the numbers in `name` by value, so that 10 follows 9."""
    parts = re.split(r"(\d+)", name)
    return [int(part) if index % 2 else part.casefold() for index, part in enumerate(parts)]
