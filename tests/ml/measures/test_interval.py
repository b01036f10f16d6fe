from hypothesis import given
from hypothesis import strategies as st

from ml.measures.interval import estimate_mean


@given(st.lists(st.floats(0, 200), min_size=1, max_size=40))
def test_estimate_mean_margin_exceeds_method_error(samples):
    measure = estimate_mean(samples, prior_sd=2, method_error=1.5)
    assert measure.low + 1.5 < measure.value < measure.high - 1.5


def test_estimate_mean_with_more_samples_narrows_interval():
    small_sample = estimate_mean([99, 101], prior_sd=2, method_error=1)
    large_sample = estimate_mean([99, 101] * 10, prior_sd=2, method_error=1)
    assert large_sample.margin < small_sample.margin * 0.6
