"""Labeled recordings paired with their analyses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ml.analysis import analyze_tracks
from ml.core.errors import InputRejectedError
from ml.core.subject import Subject
from ml.datasets.records import LabeledRecording
from ml.pipeline.result import Analysis
from ml.pose.track import PoseTrack


def analyze_or_none(tracks: Sequence[PoseTrack], subject: Subject) -> Analysis | None:
    """Return the analysis of `tracks`, or None if they are rejected."""
    try:
        return analyze_tracks(tracks, subject)
    except InputRejectedError:
        return None


@dataclass(frozen=True)
class AnalyzedRecording:
    recording: LabeledRecording

    @cached_property
    def analysis(self) -> Analysis | None:
        """None if rejected. The data sets give no subject's height, age or sex."""
        return analyze_or_none(self.recording.tracks, Subject())

    @property
    def is_healthy(self) -> bool:
        return self.recording.label == "normal"

    @property
    def source(self) -> str:
        """The kind of input, such as "video" or "keypoints"."""
        return self.recording.collection.split()[-1]
