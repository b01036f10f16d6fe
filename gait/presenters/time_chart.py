"""Coordinates for the SVG chart of one measure over time, on pages and in reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import batched
from math import ceil, floor, log10

from django.utils import timezone

from gait.models import Milestone
from gait.trends.dates import get_local_noon
from gait.trends.history import RecordingSummary, Trend

# The plot area, in the user units of time_chart.svg.
_PLOT_LEFT = 40
_PLOT_RIGHT = 330
_PLOT_TOP = 22
_PLOT_BOTTOM = 160
_TARGET_TICK_INTERVALS = 4
_MAX_POINTS = 150
_MIN_TIME_MARGIN = timedelta(days=1)
_MIN_EVENT_WINDOW = timedelta(days=14)


@dataclass(frozen=True)
class ChartPoint:
    measured_at: datetime
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class TimeChart:
    """The `*_path` fields are SVG path data."""

    line_path: str
    points_path: str
    intervals_path: str
    other_series_path: str
    reference_band: tuple[float, float] | None
    """The y of the band's top, and its height."""
    horizontal_lines: dict[str, float]
    """The y of the `baseline` and `goal` lines."""
    event_markers: list[tuple[int, float]]
    """Each event's 1-based number and x."""
    value_ticks: dict[str, float]
    """The y of each tick, by label."""
    date_ticks: list[tuple[date, float, str]]
    """Each tick's date, x and SVG text-anchor."""


def build_trend_chart(trend: Trend, goal: float | None, events: Sequence[Milestone]) -> TimeChart:
    line_values = {"baseline": trend.get_value(trend.recordings_since_baseline[0])}
    if goal is not None:
        line_values["goal"] = goal
    reference_range = trend.reference_range
    return build_time_chart(
        _build_points(trend.recordings, trend),
        _build_points(trend.other_series_recordings, trend),
        events,
        line_values,
        (reference_range.low, reference_range.high) if reference_range else None,
    )


def _build_points(recordings: Sequence[RecordingSummary], trend: Trend) -> list[ChartPoint]:
    points = []
    for index in select_plotted_indices(list(map(trend.get_value, recordings))):
        recording = recordings[index]
        measure = recording.measures[trend.quantity.key]
        points.append(ChartPoint(recording.walked_at, measure.value, measure.low, measure.high))
    return points


def select_plotted_indices(values: Sequence[float]) -> list[int]:
    """Return the indices of the `values` to draw, in order.

    More than `_MAX_POINTS` would overlap, so min-max downsampling keeps the first value, the last
    two, and the extremes of each bucket.
    """
    count = len(values)
    if count <= _MAX_POINTS:
        return list(range(count))
    buckets = batched(range(count), ceil(2 * count / _MAX_POINTS), strict=False)
    extreme_indices = {
        select(bucket, key=values.__getitem__) for bucket in buckets for select in (min, max)
    }
    return sorted({0, *extreme_indices, count - 2, count - 1})


def build_time_chart(
    points: Sequence[ChartPoint],
    other_series_points: Sequence[ChartPoint],
    events: Sequence[Milestone],
    line_values: dict[str, float],
    reference_range: tuple[float, float] | None = None,
) -> TimeChart:
    """Lay out `points` as a line with intervals, and `other_series_points` as crosses."""
    point_times = [point.measured_at for point in (*points, *other_series_points)]
    event_times = _get_nearby_event_times(events, min(point_times), max(point_times))
    start = min([*point_times, *event_times.values()])
    end = max([*point_times, *event_times.values()])
    margin = max(_MIN_TIME_MARGIN, (end - start) / 30)
    time_scale = _create_linear_scale(
        (start - margin).timestamp(), (end + margin).timestamp(), _PLOT_LEFT, _PLOT_RIGHT
    )
    ticks = _compute_value_ticks(
        [
            *(bound for point in points for bound in (point.low, point.high)),
            *(point.value for point in other_series_points),
            *line_values.values(),
            *(reference_range or ()),
        ]
    )
    to_y = _create_linear_scale(min(ticks.values()), max(ticks.values()), _PLOT_BOTTOM, _PLOT_TOP)

    def to_x(time: datetime) -> float:
        return time_scale(time.timestamp())

    def format_position(point: ChartPoint) -> str:
        return f"{to_x(point.measured_at)} {to_y(point.value)}"

    reference_band = None
    if reference_range:
        low, high = reference_range
        reference_band = (to_y(high), round(to_y(low) - to_y(high), 1))
    return TimeChart(
        line_path="M" + "L".join(map(format_position, points)),
        points_path="".join(f"M{format_position(point)}h0.01" for point in points),
        intervals_path="".join(
            f"M{to_x(point.measured_at)} {to_y(point.low)}V{to_y(point.high)}" for point in points
        ),
        other_series_path="".join(
            f"M{format_position(point)}m-3 -3l6 6m0 -6l-6 6" for point in other_series_points
        ),
        reference_band=reference_band,
        horizontal_lines={name: to_y(value) for name, value in line_values.items()},
        event_markers=[(number, to_x(time)) for number, time in event_times.items()],
        value_ticks={label: to_y(value) for label, value in ticks.items()},
        date_ticks=[
            (timezone.localdate(time), to_x(time), anchor)
            for time, anchor in _compute_date_ticks(start, end)
        ],
    )


def _get_nearby_event_times(
    events: Sequence[Milestone], start: datetime, end: datetime
) -> dict[int, datetime]:
    """Return the times of the events to draw, by their 1-based position in `events`.

    An event shortly before `start` or after `end` is included, as it can still explain the values.
    """
    window = max((end - start) / 4, _MIN_EVENT_WINDOW)
    times = [get_local_noon(event.day) for event in events]
    return {
        number: time
        for number, time in enumerate(times, start=1)
        if start - window <= time <= end + window
    }


def _create_linear_scale(
    input_start: float, input_end: float, output_start: float, output_end: float
) -> Callable[[float], float]:
    def scale(value: float) -> float:
        fraction = (value - input_start) / (input_end - input_start)
        return round(output_start + fraction * (output_end - output_start), 1)

    return scale


def _compute_date_ticks(start: datetime, end: datetime) -> list[tuple[datetime, str]]:
    """Return each tick's time and SVG text-anchor."""
    middle_tick = (start + (end - start) / 2, "middle")
    if end - start < 4 * _MIN_TIME_MARGIN:
        return [middle_tick]
    return [(start, "start"), middle_tick, (end, "end")]


def _compute_value_ticks(values: Sequence[float]) -> dict[str, float]:
    """Return ticks that enclose `values`, by label, at a step of 1, 2 or 5 times a power of 10."""
    low = min(values)
    high = max(values)
    # The axis spans at least a fifth of the values' magnitude, so that noise does not look large.
    min_span = max(abs(low), abs(high)) / 5 or 1
    padding = max(0, min_span - (high - low)) / 2
    low -= padding
    high += padding
    power = 10.0 ** floor(log10((high - low) / _TARGET_TICK_INTERVALS))
    step = next(
        factor * power
        for factor in (1, 2, 5, 10)
        if (high - low) / (factor * power) <= _TARGET_TICK_INTERVALS + 1
    )
    decimals = max(0, -floor(log10(step)))
    ticks = (index * step for index in range(floor(low / step), ceil(high / step) + 1))
    return {f"{tick:z.{decimals}f}": tick for tick in ticks}
