"""Change detection in a series of comparable recordings.

A difference counts if it exceeds the minimal detectable change at 95% confidence (MDC95).
docs/trends.md gives the method and its sources.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from math import copysign, inf, pi, sqrt
from statistics import fmean, median

from ml.measures.labels import Quantity

# A decline in one of these raises an alert. Each additional measure adds its own false alarms.
ALERT_MEASURE_KEYS = (
    "speed_mps",
    "stride_length_m",
    "double_support_pct",
    "knee_range_left_deg",
    "knee_range_right_deg",
)
# Minimal clinically important differences (MCID), by `Quantity.stem` and `Quantity.unit`.
_MCIDS = {("speed", "m/s"): 0.10, ("step_length", "m"): 0.036, ("knee_range", "deg"): 8.5}
_HIGHER_IS_BETTER = (
    "speed",
    "stride_length",
    "step_length",
    "knee_range",
    "hip_range",
    "arm_swing",
)
_LOWER_IS_BETTER = ("double_support", "stride_time_variability", "pause_time", "turn_time")
_NEAR_ZERO_IS_BETTER = (
    "trunk_lean",
    "step_length_asymmetry",
    "step_time_asymmetry",
    "swing_time_asymmetry",
)
# The number of a patient's own values from which an individual MDC is estimated.
_MIN_INDIVIDUAL_VALUES = 6
_MAX_INDIVIDUAL_VALUES = 13
# A few values can agree or differ by chance, so the population MDC is pooled with them as a prior
# with the weight of this many differences.
_PRIOR_WEIGHT = 3
_RECENT_WINDOW_SIZE = 3


class ChangeLevel(StrEnum):
    UNKNOWN = "unknown"
    """The measure has no MDC."""
    NONE = "none"
    POSSIBLE = "possible"
    """The last value differs from the reference by more than the MDC."""
    CONFIRMED = "confirmed"
    """The last two values do, in the same direction."""
    IMPORTANT = "important"
    """The last two values also differ by more than the MCID."""


@dataclass(frozen=True)
class MinimalDetectableChange:
    """MDC95: two recordings of an unchanged patient differ by less than `size` 95% of the time."""

    size: float
    is_individual: bool
    """Whether the estimate uses this patient's own variability."""


@dataclass(frozen=True)
class Change:
    reference: float
    difference: float
    """The last value minus `reference`."""
    level: ChangeLevel
    direction: str
    """`better` or `worse`; `higher` or `lower` for a measure with no preferred direction."""
    mdc_multiple: int = 0
    """The whole number of MDCs by which both of the last two values differ from `reference`."""

    @property
    def is_detected(self) -> bool:
        return self.level not in (ChangeLevel.UNKNOWN, ChangeLevel.NONE)

    @property
    def decline_mdc_multiple(self) -> int:
        return self.mdc_multiple if self.direction == "worse" else 0


@dataclass(frozen=True)
class TrendResult:
    mdc: MinimalDetectableChange | None
    overall: Change | None
    """The change from the baseline."""
    recent: Change | None
    """The change from the values just before the last two. It shows a relapse after a recovery."""


def evaluate_trend(
    quantity: Quantity, values: Sequence[float], population_mdc: float | None
) -> TrendResult:
    """Classify the overall and recent change in `values`, in time order from the baseline."""
    earlier_values = values[:-2]
    mdc = _estimate_mdc(earlier_values, population_mdc)
    overall = classify_change(quantity, values[0], values[1:], mdc) if len(values) > 1 else None
    window = earlier_values[-_RECENT_WINDOW_SIZE:]
    recent = (
        classify_change(quantity, median(window), values[-2:], mdc) if len(window) > 1 else None
    )
    return TrendResult(mdc, overall, recent)


def detect_new_decline(
    quantity: Quantity,
    values: Sequence[float],
    population_mdc: float | None,
    last_alert_index: int | None,
) -> Change | None:
    """Return a confirmed decline, unless the alert at `values[last_alert_index]` covers it.

    After an alert, a decline is new only if it is confirmed against the value at that alert, or
    against a value to which the patient has since recovered.
    """
    result = evaluate_trend(quantity, values, population_mdc)
    changes = (result.overall, result.recent)
    decline = next((change for change in changes if change and change.decline_mdc_multiple), None)
    if decline is None or last_alert_index is None:
        return decline
    reference, *later_values = values[last_alert_index:]
    last_change = None
    for pair in pairwise(later_values):
        last_change = classify_change(quantity, reference, pair, result.mdc)
        if last_change.mdc_multiple and last_change.direction == "better":
            reference = min(pair) if last_change.difference > 0 else max(pair)
    return decline if last_change and last_change.decline_mdc_multiple else None


def classify_change(
    quantity: Quantity,
    reference: float,
    later_values: Sequence[float],
    mdc: MinimalDetectableChange | None,
) -> Change:
    """Compare the last of `later_values` with `reference`. The one before it can confirm that."""
    difference = later_values[-1] - reference
    direction = _get_direction(quantity, reference, later_values[-1])
    if not mdc:
        return Change(reference, difference, ChangeLevel.UNKNOWN, direction)
    if abs(difference) <= mdc.size:
        return Change(reference, difference, ChangeLevel.NONE, direction)
    sign = copysign(1, difference)
    sustained_difference = min(sign * (value - reference) for value in later_values[-2:])
    if len(later_values) < 2 or sustained_difference <= mdc.size:
        return Change(reference, difference, ChangeLevel.POSSIBLE, direction)
    is_important = sustained_difference > _MCIDS.get((quantity.stem, quantity.unit), inf)
    level = ChangeLevel.IMPORTANT if is_important else ChangeLevel.CONFIRMED
    return Change(reference, difference, level, direction, int(sustained_difference / mdc.size))


def _estimate_mdc(
    values: Sequence[float], population_mdc: float | None
) -> MinimalDetectableChange | None:
    """Estimate the MDC from successive differences of `values`, or else use `population_mdc`.

    The median difference is subtracted, so that steady progress does not count as noise.
    """
    differences = [after - before for before, after in pairwise(values[-_MAX_INDIVIDUAL_VALUES:])]
    count = len(differences)
    if count + 1 < _MIN_INDIVIDUAL_VALUES:
        if not population_mdc:
            return None
        return MinimalDetectableChange(population_mdc, is_individual=False)
    median_difference = median(differences)
    # From the mean absolute deviation, which one real change inflates less than the variance.
    sd = sqrt(pi / 2) * fmean(abs(difference - median_difference) for difference in differences)
    # Both multipliers of `sd` exceed 1.96, as Student's t does, because `sd` is an estimate.
    if population_mdc:
        sum_of_squares = count * (2.2 * sd) ** 2 + _PRIOR_WEIGHT * population_mdc**2
        pooled_mdc = sqrt(sum_of_squares / (count + _PRIOR_WEIGHT))
        return MinimalDetectableChange(pooled_mdc, is_individual=True)
    if not sd:
        return None
    return MinimalDetectableChange((1.96 + 6 / (count - 1)) * sd, is_individual=True)


def _get_direction(quantity: Quantity, reference: float, value: float) -> str:
    if quantity.stem in _NEAR_ZERO_IS_BETTER:
        return "worse" if abs(value) > abs(reference) else "better"
    is_higher = value > reference
    if quantity.stem in _HIGHER_IS_BETTER:
        return "better" if is_higher else "worse"
    if quantity.stem in _LOWER_IS_BETTER:
        return "worse" if is_higher else "better"
    return "higher" if is_higher else "lower"
