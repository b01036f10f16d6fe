"""Step counting in gaits whose foot separation has missing, split or closely spaced peaks."""

import numpy as np
import pytest

from ml.pipeline.walk import find_walk
from ml.pose.skeleton import FOOT, LEG, Joint
from ml.pose.track import PoseTrack
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import create_exact_track, measure_tracks


def detect_contact_sides(track):
    return [event.side for event in find_walk([track]).events if event.kind == "heel_strike"]


def create_step_to_track():
    """Return a gait of 60 steps a minute in which the right foot lands level with the left."""
    times_s = np.arange(0, 12, 1 / 30)
    standing_pose = create_exact_track(SyntheticGait(), seconds=12).points[9]
    standing_pose[LEG, :] = standing_pose[LEG, :1]

    def compute_foot_xs(phase_offset):
        phase = times_s / 2 - phase_offset
        return 110 * (phase // 1 + (1 - np.cos(np.pi * np.clip(phase % 1 / 0.25, 0, 1))) / 2)

    foot_xs = np.column_stack([compute_foot_xs(0), compute_foot_xs(0.5)])
    hip_xs = np.polyval(np.polyfit(times_s, foot_xs.mean(axis=1), 1), times_s)
    points = np.tile(standing_pose, (len(times_s), 1, 1, 1))
    points[:, : Joint.ANKLE, :, 0] += hip_xs[:, None, None]
    points[:, FOOT, :, 0] += foot_xs[:, None]
    points[:, Joint.KNEE, :, 0] += (foot_xs - hip_xs[:, None]) / 2
    # Raise a foot that is far from the hips, to keep the leg's length about constant.
    ankle_offsets = points[:, Joint.ANKLE, :, 0] - points[:, Joint.HIP, :, 0]
    points[:, FOOT] -= ankle_offsets[:, None, :, None] ** 2 * (0, 1 / 500)
    return PoseTrack("exact", times_s, points)


def test_initial_contacts_long_leg_collapse_adds_no_step():
    track = create_exact_track(SyntheticGait(cadence_spm=80), seconds=8)
    expected_sides = detect_contact_sides(track)
    track.points[88:94, LEG] = track.points[88:94, LEG].mean(axis=2, keepdims=True)
    assert detect_contact_sides(track) == expected_sides


def test_initial_contacts_step_to_gait_counts_both_feet():
    measures = measure_tracks(create_step_to_track())
    assert measures["cadence_spm"].value == pytest.approx(60, abs=1)
    assert measures["step_length_left_m"].value > 0.3
    assert measures["step_length_right_m"].value < 0.08


@pytest.mark.parametrize(("cadence_spm", "fps"), [(200, 30), (170, 15), (130, 12)])
def test_initial_contacts_quick_short_steps_are_all_counted(cadence_spm, fps):
    track = create_exact_track(SyntheticGait(cadence_spm=cadence_spm, stride_scale=0.3), fps=fps)
    assert measure_tracks(track)["cadence_spm"].value == pytest.approx(cadence_spm, rel=0.02)
