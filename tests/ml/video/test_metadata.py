"""Slow-motion factors and durations from container metadata."""

import av
import numpy as np
import pytest

from ml.core.errors import InputRejectedError
from ml.evaluation.measures.video_variations import VideoVariation
from ml.video.decode import Frame, read_frames

BLACK_IMAGE = np.zeros((48, 64, 3), np.uint8)


@pytest.mark.parametrize(
    ("stored_fps", "capture_fps", "expected_s"), [(30, 240, 0.5), (240, 240, 0.5), (15, 30, 8)]
)
def test_read_frames_applies_declared_slow_motion(tmp_path, stored_fps, capture_fps, expected_s):
    frames = [Frame(index / stored_fps, BLACK_IMAGE) for index in range(120)]
    variation = VideoVariation(fps=stored_fps, capture_fps=capture_fps)
    path = variation.write_video(frames, tmp_path / "a")
    assert list(read_frames(path))[-1].time_s == pytest.approx(expected_s, abs=0.07)


def test_read_frames_rejects_long_video_without_duration_before_first_frame(tmp_path):
    frames = [Frame(time_s, BLACK_IMAGE) for time_s in (0, 0.04, 310)]
    path = VideoVariation(codec="vp8", suffix=".webm").write_video(frames, tmp_path / "a")
    with av.open(path) as container:
        assert container.duration is None
    with pytest.raises(InputRejectedError, match="longer than 5 minutes"):
        next(read_frames(path))
