"""The times and sides of gait events, on synthetic keypoints with typical tracking errors."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.measures.angles import measure_leg_angles
from ml.pipeline.walk import find_walk
from ml.pose.skeleton import LEG, Joint
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import create_exact_track, measure_tracks


@pytest.mark.slow
@given(direction=st.sampled_from([1, -1]), seed=st.integers(0, 1000))
def test_events_keep_time_and_side_despite_left_right_swaps(direction, seed):
    gait = SyntheticGait()
    track = create_exact_track(gait, direction=direction)
    is_swapped = np.repeat(np.random.default_rng(seed).random(90) < 0.15, 2)
    track.points[is_swapped, LEG] = track.points[is_swapped, LEG, ::-1]
    walk = find_walk([track])
    assert len(walk.events) >= 18
    true_events = gait.get_events(7)
    for event in walk.events:
        errors_s = [
            abs(true_event.time_s - event.time_s)
            for true_event in true_events
            if (true_event.kind, true_event.side) == (event.kind, event.side)
        ]
        assert min(errors_s) < 0.05
    _, curves = measure_leg_angles(walk.cycles)
    for side in ("left", "right"):
        knee_curve = curves[f"knee_{side}_deg"]
        assert knee_curve.argmax() / len(knee_curve) == pytest.approx(0.72, abs=0.05)


@pytest.mark.slow
@given(offset=st.integers(0, 30), missing_count=st.integers(4, 11))
def test_events_are_extrapolated_across_missing_frames(offset, missing_count):
    track = create_exact_track(SyntheticGait())
    expected_events = find_walk([track]).events
    track.points[70 + offset : 70 + offset + missing_count] = np.nan
    events = find_walk([track]).events
    assert len(events) == len(expected_events)
    for event, expected in zip(events, expected_events, strict=True):
        assert (event.kind, event.side) == (expected.kind, expected.side)
        assert event.time_s == pytest.approx(expected.time_s, abs=0.05)


def test_events_forefoot_contact_is_timed_and_measured():
    gait = SyntheticGait()
    track = create_exact_track(gait)
    # Plantarflex both feet by 35 degrees in every frame.
    rotation = np.array([[0.819, 0.574], [-0.574, 0.819]])
    ankles = track.points[:, Joint.ANKLE, None]
    track.points[:, Joint.HEEL :] = ankles + (track.points[:, Joint.HEEL :] - ankles) @ rotation
    measures = measure_tracks(track)
    assert measures["step_time_left_s"].value == pytest.approx(gait.stride_s / 2, abs=0.015)
    assert measures["stance_left_pct"].value == pytest.approx(62, abs=4)
    assert measures["foot_angle_left_deg"].high < 5
