"""Cadence, stride and step times, stance, swing, double support, and their asymmetries."""

from collections.abc import Sequence

import numpy as np

from ml.measures.cycle_statistics import (
    compute_error_multiplier,
    estimate_asymmetry,
    get_unique_steps,
)
from ml.measures.interval import Measure, estimate_mean
from ml.pose.skeleton import Side
from ml.segmentation.cycles import GaitCycle


def compute_temporal_measures(cycles: Sequence[GaitCycle]) -> dict[str, Measure]:
    error_multiplier = compute_error_multiplier(cycles)
    stride_times_s = [cycle.duration_s for cycle in cycles]
    mean_stride_s = float(np.mean(stride_times_s))
    stride = estimate_mean(
        stride_times_s,
        prior_sd=0.022 * mean_stride_s,
        method_error=0.01 * mean_stride_s * error_multiplier,
        overlap=2,
    )
    double_support_pct = [
        100 - 100 * sum(step.swing_s for step in cycle.steps) / cycle.duration_s for cycle in cycles
    ]
    measures = {
        "cadence_spm": Measure(120 / stride.value, 120 / stride.high, 120 / stride.low),
        "stride_time_s": stride,
        "double_support_pct": estimate_mean(
            double_support_pct, prior_sd=2.5, method_error=5.5 * error_multiplier, overlap=2
        ).clip_below(0),
    }
    steps = {side: get_unique_steps(cycles, side) for side in Side}
    step_times_s = {side: [step.duration_s for step in steps[side]] for side in Side}
    swing_times_s = {side: [step.swing_s for step in steps[side]] for side in Side}
    for side in Side:
        swing_pct = 100 * np.array(swing_times_s[side]) / stride.value
        swing = estimate_mean(swing_pct, prior_sd=1.8, method_error=3.2 * error_multiplier)
        measures |= {
            f"step_time_{side}_s": estimate_mean(
                step_times_s[side],
                prior_sd=0.02 * mean_stride_s,
                method_error=0.022 * mean_stride_s * error_multiplier,
            ),
            f"stance_{side}_pct": Measure(100 - swing.value, 100 - swing.high, 100 - swing.low),
            f"swing_{side}_pct": swing,
        }
    return measures | {
        f"{name}_asymmetry_pct": estimate_asymmetry(
            times_s,
            prior_sd=0.02 * mean_stride_s,
            method_error=0.04 * mean_stride_s * error_multiplier,
        )
        for name, times_s in (("step_time", step_times_s), ("swing_time", swing_times_s))
    }
