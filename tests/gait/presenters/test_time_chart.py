from hypothesis import given
from hypothesis import strategies as st

from gait.presenters.time_chart import select_plotted_indices


@given(st.integers(151, 2000))
def test_select_plotted_indices_keeps_ends_and_extremes(count):
    values = [hash((count, index)) % 997 for index in range(count)]
    indices = select_plotted_indices(values)
    assert len(indices) <= 153
    assert {0, count - 1, values.index(min(values)), values.index(max(values))} <= set(indices)
