"""Assert that oversized input is rejected before it can exhaust memory."""

import tracemalloc
from contextlib import contextmanager

import numpy as np
import pytest

from ml.analysis import analyze
from ml.core.errors import InputRejectedError
from ml.core.subject import Subject


@contextmanager
def assert_peak_allocation_below(megabytes):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < megabytes * 10**6
    finally:
        tracemalloc.stop()


def assert_rejected_within_10_mb(path, reason, message):
    with (
        assert_peak_allocation_below(10),
        pytest.raises(InputRejectedError, match=message) as raised,
    ):
        analyze(path, Subject(), fps=30)
    assert raised.value.reason is reason


def draw_stripe(width, height):
    """Return a vertical Gaussian stripe, the simplest image that is accepted as an energy image."""
    row = np.exp(-(np.linspace(-6, 6, width, dtype=np.float32) ** 2))
    return np.tile(row, (height, 1))
