import numpy as np
import pytest

from ml.analysis import analyze_tracks
from ml.core.subject import Subject
from ml.measures.findings import detect_findings
from ml.measures.interval import Measure
from ml.measures.norms import get_reference_ranges
from ml.pose.skeleton import Joint, Side
from ml.pose.track import PoseTrack
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import create_exact_track, measure_tracks


def get_finding_codes(track, subject):
    return [finding.code for finding in analyze_tracks([track], subject).findings]


def stiffen_knee(track, side):
    """Move the knee halfway to the hip-ankle line, and the ankle out to keep segment lengths."""
    hip, knee, ankle = np.moveaxis(track.points[:, Joint.HIP : Joint.HEEL, side.column], 1, 0)
    leg_axis = (ankle - hip) / np.linalg.norm(ankle - hip, axis=1, keepdims=True)
    knee_offset = (knee - (hip + ankle) / 2) / 2
    segment_length_px = 0.2455 * 510
    half_leg = (
        np.sqrt(segment_length_px**2 - (knee_offset**2).sum(axis=1, keepdims=True)) * leg_axis
    )
    track.points[:, Joint.ANKLE :, side.column] += (hip + 2 * half_leg - ankle)[:, None]
    track.points[:, Joint.KNEE, side.column] = hip + half_leg + knee_offset


@pytest.mark.parametrize(
    ("high_mps", "subject", "expected_codes"),
    [
        (0.8, Subject(170, age=40, sex="male"), ["slow_walk"]),
        (0.8, Subject(170, age=80, sex="female"), []),
        (0.8, Subject(170), ["slow_walk"]),
        (0.8, Subject(150, age=40, sex="male"), []),
        (0.95, Subject(170, age=40, sex="male"), []),
        (0.6, Subject(170, age=16), []),
    ],
)
def test_detect_findings_requires_whole_interval_outside_range(high_mps, subject, expected_codes):
    measures = {"speed_mps": Measure(high_mps - 0.1, high_mps - 0.2, high_mps)}
    findings = detect_findings(measures, get_reference_ranges(subject))
    assert [finding.code for finding in findings] == expected_codes


def test_detect_findings_without_height_uses_relative_ranges():
    track = create_exact_track(SyntheticGait(stride_scale=0.4, trunk_lean_deg=20))
    codes = get_finding_codes(track, Subject())
    assert {"slow_walk", "short_steps_left", "short_steps_right", "stooped"} <= set(codes)


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("side", Side)
def test_detect_findings_stiff_knee_is_on_affected_side_only(side, direction):
    track = create_exact_track(SyntheticGait(), direction=direction)
    stiffen_knee(track, side)
    codes = get_finding_codes(track, Subject(170))
    assert f"stiff_knee_{side}" in codes
    assert not [code for code in codes if code.endswith(side.opposite)]


def test_detect_findings_step_time_asymmetry_names_slower_side():
    gait = SyntheticGait()
    times_s = np.arange(0, 8, 1 / 30)
    # Warp the timestamps to lengthen right steps and shorten left steps.
    warped_times_s = times_s - 0.08 * np.cos(2 * np.pi * times_s / gait.stride_s)
    points = create_exact_track(gait, seconds=8).points[: len(times_s)]
    track = PoseTrack("exact", warped_times_s + 1, points)
    measures = measure_tracks(track)
    assert measures["step_time_right_s"].value == pytest.approx(0.556 + 0.16, abs=0.03)
    assert measures["step_time_asymmetry_pct"].high < -30
    assert "slower_step_right" in get_finding_codes(track, Subject(170))
