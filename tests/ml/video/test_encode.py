"""Encoding of the playback copy."""

import numpy as np
import pytest

from ml.video.decode import Frame, read_frames
from ml.video.encode import write_mp4


def test_write_mp4_preserves_variable_rate_times(tmp_path):
    times_s = [0, 0.04, 0.11, 0.15]
    path = tmp_path / "a.mp4"
    write_mp4((Frame(time_s, np.zeros((48, 64, 3), np.uint8)) for time_s in times_s), path)
    assert [frame.time_s for frame in read_frames(path)] == pytest.approx(times_s, abs=1e-3)
