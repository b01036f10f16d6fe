"""Change detection on simulated series."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gait.trends.change import detect_new_decline, evaluate_trend
from ml.measures.labels import get_quantity

SPEED = get_quantity("speed_mps")
SPEED_MDC = 0.28


@pytest.mark.parametrize(
    ("values", "expected_level", "expected_direction"),
    [
        ([1, 0.8], "none", "worse"),
        ([1, 0.7], "possible", "worse"),
        ([1, 0.7, 0.7], "important", "worse"),
        ([1, 0.7, 0.95], "none", "worse"),
        ([1, 1.3, 0.7], "possible", "worse"),
        ([1, 1.3, 1.4], "important", "better"),
    ],
)
def test_evaluate_trend_confirms_only_repeated_change(values, expected_level, expected_direction):
    change = evaluate_trend(SPEED, values, SPEED_MDC).overall
    assert change.level == expected_level
    assert change.direction == expected_direction


def test_evaluate_trend_below_mcid_is_not_important():
    assert evaluate_trend(SPEED, [1, 0.92, 0.92], 0.05).overall.level == "confirmed"


def test_evaluate_trend_without_mcid_is_not_important():
    result = evaluate_trend(get_quantity("double_support_pct"), [25, 45, 45], 7)
    assert result.overall.level == "confirmed"


@pytest.mark.parametrize(
    ("key", "values", "expected_direction"),
    [
        ("double_support_pct", [25, 40], "worse"),
        ("step_time_asymmetry_pct", [-30, -2], "better"),
        ("cadence_spm", [100, 130], "higher"),
    ],
)
def test_evaluate_trend_direction_depends_on_measure(key, values, expected_direction):
    assert evaluate_trend(get_quantity(key), values, 5).overall.direction == expected_direction


def test_evaluate_trend_detects_relapse_to_baseline():
    result = evaluate_trend(SPEED, [0.6, 0.9, 1, 1, 0.65, 0.62], SPEED_MDC)
    assert result.overall.level == "none"
    assert result.recent.level == "important"
    assert result.recent.direction == "worse"


def test_evaluate_trend_narrows_mdc_after_six_stable_values():
    stable_values = [1, 1.02, 0.99, 1.01, 1, 0.98]
    assert evaluate_trend(SPEED, [*stable_values[1:], 0.8, 0.8], SPEED_MDC).overall.level == "none"
    result = evaluate_trend(SPEED, [*stable_values, 0.8, 0.8], SPEED_MDC)
    assert result.mdc.is_individual
    assert result.overall.level == "important"


def test_evaluate_trend_widens_mdc_for_variable_patient():
    values = [1, 0.6, 1.1, 0.7, 1, 0.6, 0.65, 0.65]
    assert evaluate_trend(SPEED, values, SPEED_MDC).overall.level == "none"


@pytest.mark.parametrize(
    ("key", "values"), [("arm_swing_left_deg", [30, 5, 5]), ("pause_time_s", [0] * 8 + [2, 2])]
)
def test_evaluate_trend_without_mdc_is_unknown(key, values):
    assert evaluate_trend(get_quantity(key), values, None).overall.level == "unknown"


@given(values=st.lists(st.floats(0.1, 2), min_size=2, max_size=20), offset=st.sampled_from([1, 4]))
def test_evaluate_trend_is_invariant_to_offset(values, offset):
    original = evaluate_trend(SPEED, values, SPEED_MDC)
    shifted = evaluate_trend(SPEED, [value + offset for value in values], SPEED_MDC)
    assert shifted.mdc.size == pytest.approx(original.mdc.size)
    assert shifted.overall.difference == pytest.approx(original.overall.difference, abs=1e-9)


def test_evaluate_trend_has_low_false_positive_rate_and_high_sensitivity():
    noise_sd = SPEED_MDC / 1.96 / 2**0.5
    speeds = 1 + np.random.default_rng(0).normal(0, noise_sd, (1000, 12))

    def compute_decline_rate(series_batch):
        results = [evaluate_trend(SPEED, series, SPEED_MDC) for series in series_batch.tolist()]
        return np.mean([result.overall.decline_mdc_multiple > 0 for result in results])

    assert max(compute_decline_rate(speeds[:, :length]) for length in range(3, 13)) < 0.03
    for length in (6, 10):
        is_after_decline = np.arange(length) >= length - 2
        assert compute_decline_rate(speeds[:, :length] - 0.5 * is_after_decline) > 0.8


@pytest.mark.parametrize(
    ("later_values", "is_new"),
    [([0.8, 0.7, 0.75], False), ([0.45, 0.4], True), ([1.2, 1.2, 0.8, 0.8], True)],
    ids=["unchanged", "further_decline", "relapse"],
)
def test_detect_new_decline_after_alert(later_values, is_new):
    values = [1.2, 0.8, 0.8, *later_values]
    assert bool(detect_new_decline(SPEED, values, SPEED_MDC, last_alert_index=2)) == is_new


def test_detect_new_decline_ignores_partial_recovery():
    values = [1.4, 1.4, 0.6, 0.6, 1, 1]
    assert detect_new_decline(SPEED, values, SPEED_MDC, last_alert_index=3) is None
