"""GAIT-IT and GAIT-IST, the acted gait types of Albuquerque et al. 2021."""

import re
from pathlib import Path

from ml.datasets.sources import RecordingSource, SourceKind

REPEAT_SUBJECT_IDS = ("gait-it/s22", "gait-it/s23")
"""Two subjects were recorded twice, and the data set does not say which these IDs repeat."""
_DIRECTORY_PATTERN = re.compile(
    r"/(?P<gait>diplegic|hemiplegic|neuropathic|normal|parkinson)(?:ian)?"
    r"/(?P<prefix>s|sub)(?P<number>\d+)"
    r"/(?P<kind>gei|sei|silhouette|skeleton)s?"
    r"/(?:(?P<view>side|front)[a-z]*[_ -]?view/)?[^/]+$"
)
_CLASS_LABELS = {
    "diplegic": "scissor",
    "hemiplegic": "spastic",
    "neuropathic": "steppage",
    "parkinson": "propulsive",
    "normal": "normal",
}


def match_gait_it_layout(
    directory: Path, image_names: tuple[str, ...]
) -> list[RecordingSource] | None:
    """Return the source in `directory`, or None if its path has another layout.

    The list is empty for a frontal view.
    """
    match = _DIRECTORY_PATTERN.search(directory.absolute().as_posix().lower())
    if not match:
        return None
    if match["view"] == "front":
        return []
    collection = "gait-it" if match["prefix"] == "s" else "gait-ist"
    source = RecordingSource(
        collection=collection,
        subject_id=f"{collection}/{match['prefix']}{int(match['number'])}",
        label=_CLASS_LABELS[match["gait"]],
        recording_name=directory.name.lower(),
        kind=SourceKind(match["kind"]),
        directory=directory,
        file_names=image_names,
    )
    return [source]
