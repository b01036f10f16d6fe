"""Measures with 95% intervals that include both sampling error and the method's error."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ml.core.arrays import FloatArray

# The weight of the prior standard deviation, in samples.
_PRIOR_SAMPLE_COUNT = 3


@dataclass(frozen=True)
class Measure:
    """A point estimate with the bounds of its 95% interval."""

    value: float
    low: float
    high: float

    def to_dict(self) -> dict[str, float]:
        return {"value": self.value, "low": self.low, "high": self.high}

    @classmethod
    def from_dict(cls, data: Mapping[str, float]) -> Self:
        return cls(value=data["value"], low=data["low"], high=data["high"])

    @property
    def margin(self) -> float:
        """Half the width of the interval."""
        return (self.high - self.low) / 2

    def scale(self, factor: float) -> Measure:
        return Measure(self.value * factor, self.low * factor, self.high * factor)

    def clip_below(self, minimum: float) -> Measure:
        return Measure(max(minimum, self.value), max(minimum, self.low), max(minimum, self.high))


def create_symmetric_measure(value: float, margin: float) -> Measure:
    return Measure(float(value), float(value - margin), float(value + margin))


def estimate_mean(
    samples: Sequence[float] | FloatArray, *, prior_sd: float, method_error: float, overlap: int = 1
) -> Measure:
    """Return the mean of `samples` with its 95% interval.

    Two or three samples estimate their variance poorly, so it is pooled with `prior_sd`.
    `method_error` is the half-width that remains however many samples there are. `overlap` is the
    number of samples that share each step: 2 for the cycles of both sides.
    """
    sample_count = len(samples)
    sum_of_squares = sample_count * np.var(samples) + _PRIOR_SAMPLE_COUNT * prior_sd**2
    variance = sum_of_squares / (sample_count - 1 + _PRIOR_SAMPLE_COUNT)
    effective_sample_count = (sample_count + overlap - 1) / overlap
    margin = np.hypot(2 * np.sqrt(variance / effective_sample_count), method_error)
    return create_symmetric_measure(float(np.mean(samples)), margin)
