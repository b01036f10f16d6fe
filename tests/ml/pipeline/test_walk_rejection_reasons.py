"""`find_walk` rejects each kind of unmeasurable track with the matching reason."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.core.errors import RejectionReason
from ml.pose.skeleton import FOOT, Joint
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import capture_rejection, create_exact_track


@pytest.mark.slow
@given(frame_index=st.integers(0, 200), jitter_px=st.floats(0, 5), sway_px=st.floats(0, 25))
def test_find_walk_rejects_standing_with_jitter_and_sway(frame_index, jitter_px, sway_px):
    track = create_exact_track(SyntheticGait(), seconds=7)
    jitter = np.random.default_rng(frame_index).normal(0, jitter_px, track.points.shape)
    points = track.points[frame_index] + jitter
    points[:, : Joint.KNEE, :, 0] += sway_px * np.sin(8 * track.times_s)[:, None, None]
    reason = capture_rejection(replace(track, points=points)).reason
    assert reason in (RejectionReason.NOT_WALKING, RejectionReason.TOO_FEW_STEPS)


def test_find_walk_rejects_no_tracks():
    assert capture_rejection().reason is RejectionReason.NO_PERSON


def test_find_walk_rejects_short_track():
    track = create_exact_track(SyntheticGait(), seconds=1.3)
    assert capture_rejection(track).reason is RejectionReason.TOO_FEW_STEPS


def test_find_walk_rejects_low_frame_rate():
    track = create_exact_track(SyntheticGait(), fps=6)
    assert capture_rejection(track).reason is RejectionReason.LOW_FRAME_RATE


def test_find_walk_rejects_missing_feet():
    track = create_exact_track(SyntheticGait())
    track.points[:, FOOT] = np.nan
    assert capture_rejection(track).reason is RejectionReason.FEET_NOT_VISIBLE


def test_find_walk_rejects_frontal_view():
    track = create_exact_track(SyntheticGait())
    track.points[..., 0] = 3000 + np.array([50, -50])
    assert capture_rejection(track).reason is RejectionReason.NOT_SIDE_ON


def test_find_walk_rejects_backward_walking():
    track = create_exact_track(SyntheticGait())
    reversed_track = replace(track, points=track.points[::-1])
    assert capture_rejection(reversed_track).reason is RejectionReason.NOT_WALKING


def test_find_walk_rejects_body_compressed_by_top_edge():
    track = create_exact_track(SyntheticGait())
    points = track.points * (1, 0.7)
    points[..., 1] -= points[..., 1].min() - 30
    compressed_track = replace(track, points=points)
    assert capture_rejection(compressed_track).reason is RejectionReason.HEAD_NOT_VISIBLE
