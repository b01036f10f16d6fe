"""Pauses and turns are reported, and excluded from the averages."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.pipeline.walk import find_walk
from ml.pose.skeleton import FOOT, Joint
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import concatenate_tracks, create_exact_track, measure_tracks


@pytest.mark.slow
@given(
    frame_index=st.integers(100, 133), duration_s=st.floats(1, 8), tremor_px=st.sampled_from([0, 6])
)
def test_episodes_pause_or_trembling_freeze_is_reported(frame_index, duration_s, tremor_px):
    points = create_exact_track(SyntheticGait(), seconds=8).points
    frozen = np.repeat(points[frame_index][None], round(30 * duration_s), axis=0)
    frozen[:, Joint.KNEE :, 0, 0] += tremor_px * np.sin(np.arange(len(frozen)) * 1.2)[:, None]
    track = concatenate_tracks(points[:frame_index], frozen, points[frame_index:])
    (pause,) = find_walk([track]).episodes
    assert pause.kind == "pause"
    assert pause.start_s == pytest.approx(frame_index / 30, abs=0.3)
    measures = measure_tracks(track)
    assert measures["pause_time_s"].low < duration_s < measures["pause_time_s"].high
    assert measures["cadence_spm"].value == pytest.approx(108, abs=1.5)


def test_episodes_freeze_before_last_step_is_reported():
    points = create_exact_track(SyntheticGait()).points
    track = concatenate_tracks(points[:126], points[[126] * 150], points[126:146])
    assert measure_tracks(track)["pause_time_s"].value == pytest.approx(5, abs=0.4)


def test_episodes_standing_at_start_and_end_is_not_pause():
    points = create_exact_track(SyntheticGait()).points[9:160]
    track = concatenate_tracks(points[[0] * 90], points, points[[-1] * 90])
    assert find_walk([track]).episodes == ()
    assert measure_tracks(track)["cadence_spm"].value == pytest.approx(108, abs=1.5)


def test_episodes_slow_motion_section_is_not_pause():
    real_times_s = np.interp(np.arange(0, 19, 1 / 30), [0, 3.5, 15.5, 19], [0, 3.5, 5, 8.5])
    track = concatenate_tracks(SyntheticGait().compute_points(real_times_s) * (300, -300) + 1000)
    assert find_walk([track]).episodes == ()
    assert measure_tracks(track)["cadence_spm"].value == pytest.approx(108, abs=1.5)


def test_episodes_occluded_feet_are_not_pause():
    track = create_exact_track(SyntheticGait(), seconds=9)
    track.points[100:160, FOOT] = np.nan
    assert find_walk([track]).episodes == ()


@pytest.mark.parametrize("duration_s", [1.5, 5])
def test_episodes_turn_is_timed_and_excluded_from_cadence(duration_s):
    outbound = create_exact_track(SyntheticGait(), seconds=4.7).points
    turn_x_px = outbound[-1, Joint.HIP, 0, 0]
    mirrored_pose = outbound[-1] * (-1, 1) + (2 * turn_x_px, 0)
    inbound = create_exact_track(SyntheticGait(), direction=-1).points[8:]
    inbound[..., 0] += turn_x_px - inbound[0, Joint.HIP, 0, 0]
    turn = np.linspace(outbound[-1], mirrored_pose, round(30 * duration_s))
    measures = measure_tracks(concatenate_tracks(outbound, turn, inbound))
    assert measures["turn_time_s"].low < duration_s < measures["turn_time_s"].high
    assert measures["cadence_spm"].value == pytest.approx(108, abs=1.5)
    assert "pause_time_s" not in measures
