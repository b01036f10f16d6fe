"""Distances and angles from exact 3D joints that a pinhole camera projects."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.core.errors import RejectionReason
from ml.pose.skeleton import Joint
from ml.pose.track import PoseTrack
from ml.synthetic.camera import Camera
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import capture_rejection, compute_3d_joints, measure_tracks

GAIT = SyntheticGait()
TIMES_S = np.arange(0, 3.6, 1 / 30)
OVERGROUND_JOINTS = compute_3d_joints(GAIT, TIMES_S)
TREADMILL_JOINTS = OVERGROUND_JOINTS - OVERGROUND_JOINTS[:, Joint.HIP, None, :1] * (1, 0, 0)
DIRECTIONS = st.sampled_from([1, -1])


def project_track(camera, joints=OVERGROUND_JOINTS):
    return PoseTrack("exact", TIMES_S, camera.project(joints), image_size=np.array(camera.size))


def assert_measures_match_gait(
    track, *, speed_error_mps=0.05, knee_error_deg=5, lean_error_deg=2.5
):
    measures = measure_tracks(track)
    for key, expected, tolerance in (
        ("speed_mps", GAIT.speed_mps, speed_error_mps),
        ("step_length_left_m", GAIT.step_length_m, 0.8 * speed_error_mps),
        ("knee_peak_left_deg", GAIT.knee_peak_deg, knee_error_deg),
        ("trunk_lean_deg", 0, lean_error_deg),
    ):
        assert measures[key].value == pytest.approx(expected, abs=tolerance), key


@pytest.mark.slow
@given(st.floats(0.1, 1.6), st.floats(-8, 8), st.floats(-25, 25), DIRECTIONS)
def test_perspective_fixed_camera_with_pitch_roll_and_oblique_path(
    height_m, roll_deg, path_angle_deg, direction
):
    pitch_deg = np.degrees(np.arctan((height_m - 0.85) / 3.5))
    camera = Camera(3.5, height_m, pitch_deg, roll_deg, path_angle_deg, direction=direction)
    assert_measures_match_gait(project_track(camera))


@pytest.mark.slow
@given(st.floats(2.5, 5), st.floats(-5, 5), DIRECTIONS)
def test_perspective_panning_camera(distance_m, roll_deg, direction):
    track = project_track(Camera(distance_m, 1.3, 7, roll_deg, pans=True, direction=direction))
    # Without the correction, steps at the ends of the nearest pan measure 25% too short.
    assert_measures_match_gait(track, speed_error_mps=0.08, knee_error_deg=7, lean_error_deg=5)


@pytest.mark.slow
@given(st.floats(-6, 6), DIRECTIONS)
def test_perspective_treadmill(roll_deg, direction):
    track = project_track(Camera(2.8, 1, 3, roll_deg, direction=direction), TREADMILL_JOINTS)
    assert_measures_match_gait(track, lean_error_deg=4)


@pytest.mark.parametrize("path_angle_deg", [-30, 30])
def test_perspective_oblique_treadmill_gives_no_trunk_lean(path_angle_deg):
    track = project_track(Camera(2.8, 1, 3, path_angle_deg=path_angle_deg), TREADMILL_JOINTS)
    assert_measures_match_gait(track, speed_error_mps=0.08, lean_error_deg=5)


def test_perspective_steep_path_is_rejected():
    track = project_track(Camera(5, path_angle_deg=60))
    assert capture_rejection(track).reason is RejectionReason.NOT_SIDE_ON
