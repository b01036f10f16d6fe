"""Detect a re-encoded copy of a recording by its pose tracks. Only workers import this module."""

from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from gait.models import Recording
from gait.storage import get_storage
from ml.pose.duplicates import is_same_recording
from ml.pose.track import PoseTrack, load_tracks

# The search compares this many of the latest uploads, and this many of the nearest in cadence.
_CANDIDATE_COUNT = 25


class DuplicateSearch:
    """A search for the recording that `tracks` duplicate.

    Each comparison is cached, so repeating the search under the patient's lock is fast.
    """

    def __init__(self, tracks: Sequence[PoseTrack], cadence_spm: float) -> None:
        self._tracks = tracks
        self._cadence_spm = cadence_spm
        self._is_match_by_id: dict[UUID, bool] = {}

    def find_original(self, recording: Recording) -> Recording | None:
        """Return the patient's other recording that has the same pose tracks, if any."""
        candidates = (
            recording.patient.recordings.exclude_retracted()
            .exclude_duplicates()
            .filter_assessed()
            .exclude(pk=recording.pk)
        )
        fields = ("pk", "assessment__pose_track", "assessment__measures__cadence_spm__value")
        latest = list(candidates.order_by("-uploaded_at").values_list(*fields))
        nearest = sorted(latest, key=lambda row: abs((row[2] or 0) - self._cadence_spm))
        shortlist = latest[:_CANDIDATE_COUNT] + nearest[:_CANDIDATE_COUNT]
        for recording_id, track_key, _cadence_spm in shortlist:
            if recording_id not in self._is_match_by_id:
                self._is_match_by_id[recording_id] = self._is_match(track_key)
            if self._is_match_by_id[recording_id]:
                return candidates.filter(pk=recording_id).first()
        return None

    def _is_match(self, track_key: str) -> bool:
        with suppress(FileNotFoundError), get_storage().open(track_key) as file:
            return is_same_recording(self._tracks, load_tracks(file.read()))
        return False
