"""The pose track, one person's keypoints over time, and its file format (see docs/method.md)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import Any

import numpy as np

from ml.core.arrays import FloatArray, UInt8Array

FORMAT_VERSION = 2
_READABLE_FORMAT_VERSIONS = (1, 2)


@dataclass(frozen=True)
class PoseTrack:
    """A continuous observation of one person. A person who leaves and returns has two tracks."""

    source: str
    """The name and version of the pose estimator."""
    times_s: FloatArray
    points: FloatArray
    """[frame, joint, side, (x, y)] in pixels, y down. NaN if undetected or outside the image."""
    silhouette_times_s: FloatArray = field(default_factory=lambda: np.empty(0))
    silhouettes: UInt8Array = field(default_factory=lambda: np.empty((0, 0, 0), np.uint8))
    """[silhouette, row, column / 8]: normalized binary masks, packed with `np.packbits`."""
    image_size: FloatArray = field(default_factory=lambda: np.empty(0))
    """(width, height) in pixels. Empty for OpenPose tracks and format 1."""
    clothing_colors: FloatArray = field(default_factory=lambda: np.empty((0, 2, 3)))
    """[frame, (trunk, thighs), (L, a, b)]. Empty for OpenPose tracks and format 1."""
    quarter_turns: int = 0
    """The counterclockwise rotation that was applied to make the input upright."""

    def slice_frames(self, frames: slice) -> PoseTrack:
        """Return the track restricted to `frames`. It keeps all silhouettes."""
        return replace(
            self,
            times_s=self.times_s[frames],
            points=self.points[frames],
            clothing_colors=self.clothing_colors[frames],
        )

    def retime(self, slowdown_factor: float) -> PoseTrack:
        """Return the track with all times divided by `slowdown_factor`."""
        return replace(
            self,
            times_s=self.times_s / slowdown_factor,
            silhouette_times_s=self.silhouette_times_s / slowdown_factor,
        )


def dump_tracks(tracks: Sequence[PoseTrack]) -> bytes:
    """Serialize `tracks` as a compressed `.npz` file of format `FORMAT_VERSION`."""
    arrays: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "sources": [track.source for track in tracks],
    }
    for index, track in enumerate(tracks):
        arrays |= {
            f"{index}/times_s": track.times_s,
            f"{index}/points": track.points,
            f"{index}/silhouette_times_s": track.silhouette_times_s,
            f"{index}/silhouettes": track.silhouettes,
            f"{index}/picture_size": track.image_size,
            f"{index}/colours": track.clothing_colors,
            f"{index}/quarter_turns": track.quarter_turns,
        }
    buffer = BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()


def load_tracks(data: bytes) -> tuple[PoseTrack, ...]:
    """Deserialize a pose track file of format 1 or 2. Raise `ValueError` for any other format."""
    with np.load(BytesIO(data)) as arrays:
        format_version = int(arrays["format_version"])
        if format_version not in _READABLE_FORMAT_VERSIONS:
            raise ValueError(f"Unknown pose track format {format_version}")
        return tuple(
            _load_track(arrays, index, str(source), format_version)
            for index, source in enumerate(arrays["sources"])
        )


def _load_track(
    arrays: Mapping[str, Any], index: int, source: str, format_version: int
) -> PoseTrack:
    track = PoseTrack(
        source=source,
        times_s=arrays[f"{index}/times_s"],
        points=arrays[f"{index}/points"],
        silhouette_times_s=arrays[f"{index}/silhouette_times_s"],
        silhouettes=arrays[f"{index}/silhouettes"],
    )
    if format_version == 1:
        return track
    return replace(
        track,
        image_size=arrays[f"{index}/picture_size"],
        clothing_colors=arrays[f"{index}/colours"],
        quarter_turns=int(arrays[f"{index}/quarter_turns"]),
    )
