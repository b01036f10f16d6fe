"""Passes from synthetic tracks with collapsed or missing keypoints."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.core.errors import InputRejectedError
from ml.pose.skeleton import LEG
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import create_exact_track, measure_tracks


def test_passes_leg_collapse_at_one_sides_contacts_keeps_step_time():
    track = create_exact_track(SyntheticGait(cadence_spm=100))
    for contact_index in range(17, 180, 36):
        frames = slice(contact_index, contact_index + 2)
        track.points[frames, LEG] = track.points[frames, LEG].mean(axis=2, keepdims=True)
    assert measure_tracks(track)["step_time_left_s"].value == pytest.approx(0.6, abs=0.03)


@pytest.mark.slow
@given(seed=st.integers(0, 1000), missing_fraction=st.floats(0, 1))
def test_passes_missing_keypoints_give_correct_cadence_or_rejection(seed, missing_fraction):
    track = create_exact_track(SyntheticGait())
    is_missing = np.random.default_rng(seed).random(track.points.shape[:3]) < missing_fraction
    track.points[is_missing] = np.nan
    try:
        cadence_spm = measure_tracks(track)["cadence_spm"].value
    except InputRejectedError:
        assert missing_fraction > 0.2
    else:
        assert cadence_spm == pytest.approx(108, rel=0.05)
