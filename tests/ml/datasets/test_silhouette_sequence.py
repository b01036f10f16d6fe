import re
import tarfile

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.datasets.discovery import find_sources
from ml.datasets.silhouette_sequence import build_silhouette_sequence
from ml.synthetic.motion import SyntheticGait
from tests.support.silhouettes import render_silhouettes

pytestmark = pytest.mark.slow


def measure_cycle_lengths(frames):
    sequence = build_silhouette_sequence(enumerate(frame > 0 for frame in frames))
    return [len(cycle) for cycle in sequence.find_cycles()]


@settings(max_examples=12)
@given(st.integers(70, 130), st.sampled_from([10, 25, 50]), st.floats(0.5, 1), st.booleans())
def test_find_cycles_spans_one_stride_at_any_cadence_and_frame_rate(
    cadence_spm, fps, stride_scale, leftward
):
    gait = SyntheticGait(cadence_spm=cadence_spm, stride_scale=stride_scale)
    frames = render_silhouettes(gait, duration_s=3.6 * gait.stride_s, fps=fps, leftward=leftward)
    lengths = measure_cycle_lengths(frames)
    assert len(lengths) in (2, 3)
    assert np.array(lengths) / fps == pytest.approx(gait.stride_s, abs=0.05 + 1 / fps)


def test_find_cycles_is_consistent_in_casia_side_and_oblique_views(real_data, tmp_path):
    pattern = re.compile("/nm-01/(054|090|126)/")
    with tarfile.open(real_data / "silhouettes/casia-b.tar.xz") as archive:
        members = [member for member in archive if pattern.search(member.name)]
        archive.extractall(tmp_path, members, filter="data")
    cycle_count = 0
    for source in find_sources(tmp_path):
        frames = (cv2.imread(path, cv2.IMREAD_GRAYSCALE) for path in source.paths)
        lengths = measure_cycle_lengths(frames)
        assert all(20 <= length <= 32 for length in lengths), source.directory
        cycle_count += len(lengths)
    assert cycle_count > 0
