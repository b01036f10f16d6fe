"""An implausible playback speed requires clarification, and an override resolves it."""

import pytest

from ml.core.errors import RejectionReason
from ml.core.overrides import AnalysisOverrides
from ml.core.subject import Subject
from ml.pipeline.walk import find_walk
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import capture_rejection, create_exact_track, measure_tracks


def create_retimed_track(slowdown_factor):
    """Return a default gait that plays at 30 fps, and `slowdown_factor` times as long as it was."""
    return create_exact_track(SyntheticGait(), fps=30 * slowdown_factor).retime(1 / slowdown_factor)


@pytest.mark.parametrize("slowdown_factor", [0.5, 2, 4, 8])
def test_clarification_offers_factor_that_restores_cadence(slowdown_factor):
    track = create_retimed_track(slowdown_factor)
    error = capture_rejection(track)
    expected = RejectionReason.SLOW_MOTION if slowdown_factor > 1 else RejectionReason.SPED_UP
    assert error.reason is expected
    assert slowdown_factor in error.to_dict()["choices"]
    measures = measure_tracks(track, overrides=AnalysisOverrides(slowdown_factor=slowdown_factor))
    assert measures["cadence_spm"].value == pytest.approx(108, abs=1.5)


@pytest.mark.parametrize(
    ("wrong_factor", "expected"), [(2, RejectionReason.SLOW_MOTION), (8, RejectionReason.SPED_UP)]
)
def test_clarification_is_repeated_after_implausible_factor(wrong_factor, expected):
    overrides = AnalysisOverrides(slowdown_factor=wrong_factor)
    assert capture_rejection(create_retimed_track(4), overrides=overrides).reason is expected


def test_clarification_real_time_override_accepts_very_slow_gait():
    track = create_exact_track(SyntheticGait(cadence_spm=50), seconds=12)
    measures = measure_tracks(track, overrides=AnalysisOverrides(slowdown_factor=1))
    assert measures["cadence_spm"].value == pytest.approx(50, abs=1)


def test_clarification_not_required_for_small_child_with_high_cadence():
    track = create_exact_track(SyntheticGait(height_m=1, cadence_spm=180))
    assert find_walk([track], Subject(100, age=3)).cycles


def test_clarification_not_required_for_shuffle_with_high_cadence():
    assert find_walk([create_exact_track(SyntheticGait(cadence_spm=180, stride_scale=0.4))]).cycles
