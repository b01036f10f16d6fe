"""Ask the uploader to resolve an ambiguity: who the patient is, or the playback speed."""

from dataclasses import dataclass
from typing import Any

from ml.core.errors import InputRejectedError, RejectionReason
from ml.pose.track import PoseTrack

THUMBNAIL_SIZE_PX = 320
# The values of playback duration over real duration that phones and video editors offer.
_SLOWDOWN_FACTOR_CHOICES = {
    RejectionReason.SLOW_MOTION: (1, 2, 4, 8),
    RejectionReason.SPED_UP: (1, 0.667, 0.5),
}


@dataclass(frozen=True)
class Candidate:
    """A person who could be the patient. Times are on the uploaded file's own timeline."""

    number: int
    first_seen_s: float
    last_seen_s: float
    thumbnail_time_s: float
    bounding_box_px: tuple[int, int, int, int]
    """(left, top, width, height) at `thumbnail_time_s`, in the pose track's coordinates."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "first_s": self.first_seen_s,
            "last_s": self.last_seen_s,
            "shown_s": self.thumbnail_time_s,
            "box": self.bounding_box_px,
        }


class ClarificationRequiredError(InputRejectedError):
    """A rejection that `AnalysisOverrides` can resolve.

    The pipeline sets `tracks`, so that the next analysis need not repeat pose estimation.
    """

    def __init__(
        self, reason: RejectionReason, candidates: tuple[Candidate, ...] = (), detail: str = ""
    ) -> None:
        super().__init__(reason, detail)
        self.candidates = candidates
        self.tracks: tuple[PoseTrack, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Serialize the question: the override's key, its choices and any candidates."""
        if self.candidates:
            return {
                "asks": "walker",
                "choices": [candidate.number for candidate in self.candidates],
                "candidates": [candidate.to_dict() for candidate in self.candidates],
            }
        choices = list(_SLOWDOWN_FACTOR_CHOICES[self.reason])
        return {"asks": "slowed_by", "choices": choices, "candidates": []}
