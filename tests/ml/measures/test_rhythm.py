import numpy as np
import pytest

from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import concatenate_tracks, create_exact_track, measure_tracks


@pytest.mark.parametrize("max_step_deviation", [0, 0.1, 0.33])
def test_variability_interval_contains_true_coefficient_of_variation(max_step_deviation):
    gait = SyntheticGait()
    deviations = np.random.default_rng(1).uniform(-max_step_deviation, max_step_deviation, 56)
    step_times_s = gait.stride_s / 2 * (1 + deviations)
    step_counts = np.interp(
        np.arange(0, 29, 1 / 30), np.append(0, step_times_s.cumsum()), range(57)
    )
    points = gait.compute_points(step_counts * gait.stride_s / 2) * (300, -300) + 1000
    stride_times_s = step_times_s[1:] + step_times_s[:-1]
    expected_pct = round(100 * stride_times_s.std() / stride_times_s.mean(), 1)
    measure = measure_tracks(concatenate_tracks(points))["stride_time_variability_pct"]
    assert measure.low <= expected_pct <= measure.high


def test_variability_with_too_few_strides_is_omitted():
    assert "stride_time_variability_pct" not in measure_tracks(create_exact_track(SyntheticGait()))
