"""Statistics over gait cycles that several measures use."""

from collections.abc import Sequence

import numpy as np

from ml.measures.interval import Measure, create_symmetric_measure, estimate_mean
from ml.pose.skeleton import Side
from ml.segmentation.cycles import GaitCycle
from ml.segmentation.steps import Step

# Skeletons converted from depth cameras repeat the ankle as the heel, and underestimate knee
# flexion by up to 20 degrees.
_NO_HEELS_ERROR_MULTIPLIER = 2.5
_UNRELIABLE_ERROR_MULTIPLIER = 1.5


def get_unique_steps(cycles: Sequence[GaitCycle], side: Side | None = None) -> list[Step]:
    """Return each step of `side`, or of both sides, once; a step belongs to two cycles."""
    steps = {step.end_s: step for cycle in cycles for step in cycle.steps}
    return [step for step in steps.values() if side in (None, step.side)]


def compute_error_multiplier(cycles: Sequence[GaitCycle]) -> float:
    """Return the factor that scales method errors for tracking quality: 1 for a clean side view."""
    cycle_multipliers = [
        max(cycle.quality.noise, 1 if cycle.quality.is_reliable else _UNRELIABLE_ERROR_MULTIPLIER)
        for cycle in cycles
    ]
    multiplier = float(np.mean(cycle_multipliers))
    if all(cycle.has_heels for cycle in cycles):
        return multiplier
    return max(multiplier, _NO_HEELS_ERROR_MULTIPLIER)


def estimate_asymmetry(
    samples_by_side: dict[Side, list[float]], *, prior_sd: float, method_error: float
) -> Measure:
    """Return left minus right, in percent of their mean. `method_error` is the difference's."""
    left, right = (
        estimate_mean(samples_by_side[side], prior_sd=prior_sd, method_error=0) for side in Side
    )
    margin = np.linalg.norm([left.margin, right.margin, method_error])
    difference = create_symmetric_measure(left.value - right.value, float(margin))
    return difference.scale(200 / (left.value + right.value))
