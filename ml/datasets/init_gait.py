"""The INIT Gait Database: acted impairments, as its authors' silhouettes or as GEIs of them."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ml.datasets.archives import read_archive_images
from ml.datasets.records import LabeledImage
from ml.datasets.sources import RecordingSource, SourceKind

_FILE_NAME_PATTERN = re.compile(
    r"(?P<subject>\d{3})_90_(?P<condition>nm|fb|[al]-[lr]0(?:\.5)?)_\d\d(?P<gei>_seq_)?"
)
# By condition code.
_CLASS_LABELS = {
    "nm": "normal",
    "fb": "full_body",
    "a-l0": "left_arm_still",
    "a-r0": "right_arm_still",
    "a-l0.5": "left_arm_half",
    "a-r0.5": "right_arm_half",
    "l-l0.5": "left_leg_half",
    "l-r0.5": "right_leg_half",
}
# By the archive's directory name.
_MODEL_CARD_LABELS = {
    "Normal": "normal",
    "FullBody": "whole body affected (acted)",
    "LeftArm": "one arm still (acted)",
    "RightArm": "one arm still (acted)",
    "LeftLeg": "one short step (acted)",
    "RightLeg": "one short step (acted)",
}


def match_init_layout(
    directory: Path, image_names: tuple[str, ...]
) -> list[RecordingSource] | None:
    """Return the sources in `directory`, or None unless all `image_names` are INIT file names."""
    names_by_source: dict[tuple[str, str, str, SourceKind], list[str]] = {}
    for name in image_names:
        match = _FILE_NAME_PATTERN.match(name.lower())
        if not match:
            return None
        recording_name = match[0].removesuffix("_seq_")
        kind = SourceKind.GEIS if match["gei"] else SourceKind.SILHOUETTES
        key = (f"init/{match['subject']}", _CLASS_LABELS[match["condition"]], recording_name, kind)
        names_by_source.setdefault(key, []).append(name)
    sources = [
        RecordingSource("init", subject_id, label, recording_name, kind, directory, tuple(names))
        for (subject_id, label, recording_name, kind), names in names_by_source.items()
    ]
    return sources or None


def read_init_geis(data_directory: Path) -> Iterator[LabeledImage]:
    """Yield the archived GEIs, without preprocessing."""
    images = dict(read_archive_images(data_directory / "silhouettes/init-gei.tar.xz"))
    for path in sorted(images):
        label = _MODEL_CARD_LABELS[path.parent.name]
        yield LabeledImage(f"init-{path.name[:3]}", label, "init", images[path] / np.float32(255))
