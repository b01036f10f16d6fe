from dataclasses import replace

import numpy as np

from ml.analysis import analyze_tracks
from ml.core.subject import Subject
from ml.pose.skeleton import Joint
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import create_exact_track, measure_tracks


def test_leg_angles_with_keypoint_jitter_have_wider_intervals():
    track = create_exact_track(SyntheticGait())
    jitter_px = np.random.default_rng(0).normal(0, 11, track.points.shape)
    clean = measure_tracks(track)["knee_peak_right_deg"]
    noisy = measure_tracks(replace(track, points=track.points + jitter_px))["knee_peak_right_deg"]
    assert noisy.margin > 1.4 * clean.margin


def test_leg_angles_without_heels_omit_ankle_and_foot():
    track = create_exact_track(SyntheticGait())
    track.points[:, Joint.HEEL] = track.points[:, Joint.ANKLE]
    analysis = analyze_tracks([track], Subject(170))
    assert "knee_peak_right_deg" in analysis.measures
    assert not [key for key in analysis.measures if key.startswith(("ankle", "foot_angle"))]
    assert "no_heels" in [warning.code for warning in analysis.quality_warnings]
