"""Re-encoded copies of a video, as phones and messaging apps make them, and their pose tracks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from ml.core.arrays import UInt8Array
from ml.evaluation.measures.video_variations import VideoVariation
from ml.pipeline.pose_network import get_pose_network
from ml.pose.track import PoseTrack, dump_tracks, load_tracks
from ml.pose.tracker import track_people
from ml.video.decode import Frame, read_frames, rotate_image


@dataclass(frozen=True)
class CopySettings:
    codec: str = "h264"
    crf: int = 28
    max_side_px: int = 1280
    fps: int | None = None
    """None keeps the source's timestamps."""
    trim_s: float = 0
    """Removed from the start. Half as much is removed from the end."""
    rotation_quarter_turns: int = 0
    """Rotates the stored pixels, with a display matrix that undoes the rotation."""

    def write_copy(self, frames: Sequence[Frame], path_stem: Path) -> Path:
        variation = VideoVariation(
            self._transform_frame,
            self._select_frames,
            codec=self.codec,
            options={"crf": str(self.crf), "preset": "veryfast"},
            display_rotation_deg=-90 * self.rotation_quarter_turns,
        )
        return variation.write_video(frames, path_stem)

    def _transform_frame(self, rgb: UInt8Array) -> UInt8Array:
        scale = min(1, self.max_side_px / max(rgb.shape))
        size = [round(side * scale / 2) * 2 for side in rgb.shape[1::-1]]
        resized = np.asarray(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), np.uint8)
        return rotate_image(resized, self.rotation_quarter_turns)

    def _select_frames(self, frames: Sequence[Frame]) -> Iterator[Frame]:
        """Trim `frames`, and convert their rate by dropping or repeating, as FFmpeg does."""
        end_s = frames[-1].time_s - self.trim_s / 2
        trimmed = [frame for frame in frames if self.trim_s <= frame.time_s <= end_s]
        source_times_s = np.array([frame.time_s - trimmed[0].time_s for frame in trimmed])
        times_s = np.arange(0, source_times_s[-1], 1 / self.fps) if self.fps else source_times_s
        for time_s in times_s:
            yield replace(trimmed[np.abs(source_times_s - time_s).argmin()], time_s=float(time_s))


COPY_SETTINGS = {
    "h264-crf35": CopySettings(crf=35),
    "hevc-crf32": CopySettings("hevc", 32, max_side_px=960),
    "480px": CopySettings(max_side_px=480),
    "24fps-trimmed": CopySettings(max_side_px=960, fps=24, trim_s=0.5),
    "15fps": CopySettings(max_side_px=854, fps=15),
    "trimmed-rotated": CopySettings(max_side_px=960, trim_s=1, rotation_quarter_turns=1),
}


def get_tracks(video: Path, copy_name: str | None, cache_directory: Path) -> tuple[PoseTrack, ...]:
    """Return the tracks of `video`, or of its copy `copy_name`, computing them at most once."""
    cache_path = cache_directory / f"{video.stem}.{copy_name or 'original'}.npz"
    if not cache_path.exists():
        with TemporaryDirectory() as directory:
            if copy_name:
                frames = list(read_frames(video))
                video = COPY_SETTINGS[copy_name].write_copy(frames, Path(directory, "copy"))
            cache_path.write_bytes(
                dump_tracks(track_people(read_frames(video), get_pose_network()))
            )
    return load_tracks(cache_path.read_bytes())
