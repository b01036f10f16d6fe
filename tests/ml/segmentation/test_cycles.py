"""Gait cycles and the measures from them, on exact synthetic keypoints."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.pose.skeleton import Joint
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import concatenate_tracks, create_exact_track, measure_tracks

GAITS = st.builds(
    SyntheticGait,
    height_m=st.floats(1.4, 2),
    cadence_spm=st.floats(70, 140),
    stride_scale=st.floats(0.45, 1.1),
    trunk_lean_deg=st.floats(0, 20),
)


@pytest.mark.slow
@given(
    gait=GAITS,
    direction=st.sampled_from([1, -1]),
    fps=st.sampled_from([15, 24, 30, 60]),
    px_per_m=st.floats(50, 600),
    roll_deg=st.floats(-8, 8),
)
def test_cycles_intervals_contain_true_values_for_any_camera(
    gait, direction, fps, px_per_m, roll_deg
):
    track = create_exact_track(gait, direction=direction, fps=fps, px_per_m=px_per_m)
    cos = np.cos(np.radians(roll_deg))
    sin = np.sin(np.radians(roll_deg))
    rolled_track = replace(track, points=track.points @ [[cos, sin], [-sin, cos]])
    measures = measure_tracks(rolled_track, height_m=gait.height_m)
    near_side = "right" if direction > 0 else "left"
    for key, expected in {
        "cadence_spm": gait.cadence_spm,
        "speed_mps": gait.speed_mps,
        "step_length_left_m": gait.step_length_m,
        "step_time_right_s": gait.stride_s / 2,
        f"knee_peak_{near_side}_deg": gait.knee_peak_deg,
    }.items():
        assert measures[key].low <= expected <= measures[key].high, key


def test_cycles_following_camera_gives_same_speed():
    track = create_exact_track(SyntheticGait())
    centered_points = track.points - track.points[:, Joint.HIP, None, :1] * (1, 0)
    speed_mps = measure_tracks(replace(track, points=centered_points))["speed_mps"].value
    assert speed_mps == pytest.approx(measure_tracks(track)["speed_mps"].value, rel=0.02)


def test_cycles_each_side_is_measured_from_its_near_side_pass():
    gait = SyntheticGait()
    outbound = create_exact_track(gait)
    inbound = create_exact_track(SyntheticGait(trunk_lean_deg=20), direction=-1)
    inbound.points[..., 0] += outbound.points[-1, Joint.HIP, 0, 0] - 3000
    two_way = measure_tracks(concatenate_tracks(outbound, inbound))
    assert two_way["knee_peak_right_deg"].value == pytest.approx(gait.knee_peak_deg, abs=3)
    assert two_way["knee_peak_left_deg"].value == pytest.approx(gait.knee_peak_deg + 10, abs=3)
    assert two_way["arm_swing_left_deg"].value < two_way["arm_swing_right_deg"].value / 3
    one_way = measure_tracks(outbound)
    assert "arm_swing_left_deg" not in one_way
    assert one_way["knee_peak_left_deg"].margin > one_way["knee_peak_right_deg"].margin


@pytest.mark.parametrize("direction", [1, -1])
def test_cycles_one_stride_per_side_gives_wider_interval(direction):
    track = create_exact_track(SyntheticGait(), direction=direction)
    cadence = measure_tracks(track.slice_frames(slice(15, 70)))["cadence_spm"]
    assert cadence.low < 108 < cadence.high
    assert cadence.margin > 1.3 * measure_tracks(track)["cadence_spm"].margin
