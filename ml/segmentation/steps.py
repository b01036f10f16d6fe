"""Group gait events into steps, and measure step lengths from foot positions in double support."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_high, median_low

import numpy as np

from ml.core.arrays import FloatArray
from ml.pose.skeleton import Joint, Side
from ml.segmentation.events import EventKind, GaitEvent
from ml.segmentation.passes import WalkingPass
from ml.segmentation.signals import remove_spikes, resample

# The fractions of double support at which the toes are sampled. Both are then on the ground.
_DOUBLE_SUPPORT_SAMPLE_FRACTIONS = np.array([0.2, 0.35, 0.5, 0.65])
# Double support as a fraction of step time, where the toe-off that ends it was not detected.
_DEFAULT_DOUBLE_SUPPORT_FRACTION = 0.25
# Fractions of the median step length and step time.
_LENGTH_TOLERANCE = 0.2
_DURATION_TOLERANCE = 0.3
# The measurement noise of a step length.
_MIN_LENGTH_TOLERANCE_STATURES = 0.06


@dataclass(frozen=True)
class Step:
    """The interval from the opposite foot's initial contact to that of the foot on `side`."""

    side: Side
    start_s: float
    toe_off_s: float
    end_s: float
    opposite_toe_off_s: float
    """The end of the double support that starts at `end_s`."""
    length_statures: float = np.nan
    """NaN until `measure_step_lengths` sets it."""

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s

    @property
    def swing_s(self) -> float:
        return self.end_s - self.toe_off_s


def find_steps(bouts: list[list[GaitEvent]]) -> list[Step]:
    """Return a step for each sequence of initial contact, toe-off and initial contact."""
    steps = []
    for bout in bouts:
        next_events = [*bout[3:], None]
        for start, toe_off, end, next_event in zip(
            bout, bout[1:], bout[2:], next_events, strict=False
        ):
            if toe_off.kind is not EventKind.TOE_OFF:
                continue
            if next_event and next_event.kind is EventKind.TOE_OFF:
                opposite_toe_off_s = next_event.time_s
            else:
                step_time_s = end.time_s - start.time_s
                opposite_toe_off_s = end.time_s + _DEFAULT_DOUBLE_SUPPORT_FRACTION * step_time_s
            steps.append(
                Step(end.side, start.time_s, toe_off.time_s, end.time_s, opposite_toe_off_s)
            )
    return steps


def measure_step_lengths(walk_pass: WalkingPass, steps: list[Step]) -> list[Step]:
    """Return copies of `steps` with `length_statures` measured in `walk_pass`."""
    offsets = compute_toe_offsets(walk_pass, steps)
    return [
        replace(step, length_statures=float(offset[0]))
        for step, offset in zip(steps, offsets, strict=True)
    ]


def compute_toe_offsets(walk_pass: WalkingPass, steps: list[Step]) -> FloatArray:
    """Return the vector from the trailing toe to the leading toe in double support.

    The result is [step, (forward, up)] in statures. Comparing the same point of both feet at one
    time requires neither the foot length nor a fixed camera.
    """
    sample_times_s = np.array(
        [
            step.end_s + _DOUBLE_SUPPORT_SAMPLE_FRACTIONS * (step.opposite_toe_off_s - step.end_s)
            for step in steps
        ]
    )
    heels_and_toes = remove_spikes(walk_pass.times_s, walk_pass.points[:, Joint.HEEL :])
    samples = resample(walk_pass.times_s, heels_and_toes, sample_times_s.ravel())
    # [step, sample, (heel, toe), side, (forward, up)]
    feet = samples.reshape(*sample_times_s.shape, 2, 2, 2)
    rows = np.arange(len(steps))
    leading_sides = np.array([step.side.column for step in steps])
    offsets = feet[rows, :, 1, leading_sides] - feet[rows, :, 1, 1 - leading_sides]
    # If the leading foot still points up, add the distance that its toe gains at foot flat.
    soles = feet[rows, :, 1, leading_sides] - feet[rows, :, 0, leading_sides]
    offsets[..., 0] += (np.linalg.norm(soles, axis=-1) - abs(soles[..., 0])) * (soles[..., 1] > 0)
    return np.asarray(offsets.mean(axis=1))


def select_typical_steps(steps: Sequence[Step]) -> set[Step]:
    """Drop each side's outliers in length or duration: gait initiation, termination and turns."""
    typical_steps: set[Step] = set()
    for side in Side:
        side_steps = [step for step in steps if step.side is side]
        # Two rounds, since in a small room the outliers are numerous enough to bias the median.
        typical_steps.update(_remove_outliers(_remove_outliers(side_steps)))
    return typical_steps


def _remove_outliers(steps: list[Step]) -> list[Step]:
    if not steps:
        return []
    # The outliers are short and slow, so take the high median length and the low median duration.
    median_length = median_high(step.length_statures for step in steps)
    median_duration_s = median_low(step.duration_s for step in steps)
    tolerance = max(_LENGTH_TOLERANCE * median_length, _MIN_LENGTH_TOLERANCE_STATURES)
    return [
        step
        for step in steps
        if -tolerance <= step.length_statures - median_length <= 2 * tolerance
        and abs(step.duration_s - median_duration_s) <= _DURATION_TOLERANCE * median_duration_s
    ]
