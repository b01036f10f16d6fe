"""The record types that the data set readers return, and their CSV helper."""

import csv
from dataclasses import dataclass
from pathlib import Path

from ml.core.arrays import FloatArray
from ml.pose.track import PoseTrack


@dataclass(frozen=True)
class LabeledRecording:
    """A labeled recording as pose tracks, whichever sensor it came from."""

    name: str
    subject_id: str
    label: str
    collection: str
    tracks: tuple[PoseTrack, ...]
    disease_stage: str = ""
    """Empty if the data set gives none."""


@dataclass(frozen=True)
class LabeledImage:
    """A labeled energy image, with values from 0 to 1."""

    subject_id: str
    label: str
    collection: str
    image: FloatArray


def read_csv_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
