"""Speed, step length and foot lift, in percent of body height, which is the image's only scale."""

from collections.abc import Sequence

import numpy as np

from ml.measures.cycle_statistics import (
    compute_error_multiplier,
    estimate_asymmetry,
    get_unique_steps,
)
from ml.measures.interval import Measure, estimate_mean
from ml.pose.skeleton import Joint, Side
from ml.segmentation.cycles import GaitCycle

# Relative errors of the scale. First, limb proportions vary between people.
_BODY_PROPORTION_ERROR = 0.06
# The focal length is assumed, so this fraction of the correction for an oblique view may be wrong.
_FOCAL_LENGTH_ERROR = 0.6
# With a moving camera, distances come from the feet alone, with no walking path to check them.
_MOVING_CAMERA_ERROR = 0.08


def compute_spatial_measures(cycles: Sequence[GaitCycle]) -> dict[str, Measure]:
    error_multiplier = compute_error_multiplier(cycles)
    foreshortening = np.mean([1 - np.cos(cycle.heading_rad) for cycle in cycles])
    moving_camera_fraction = np.mean([cycle.camera_moved for cycle in cycles])
    scale_errors = [
        _BODY_PROPORTION_ERROR * error_multiplier,
        _FOCAL_LENGTH_ERROR * foreshortening,
        _MOVING_CAMERA_ERROR * moving_camera_fraction,
    ]
    scale_error = float(np.linalg.norm(scale_errors))

    def estimate_distance(
        samples: list[float], *, prior_sd: float, absolute_error: float, overlap: int = 1
    ) -> Measure:
        error = float(np.hypot(scale_error * np.mean(samples), absolute_error * error_multiplier))
        return estimate_mean(samples, prior_sd=prior_sd, method_error=error, overlap=overlap)

    step_lengths = {
        side: [100 * step.length_statures for step in get_unique_steps(cycles, side)]
        for side in Side
    }
    speeds = [100 * cycle.length_statures / cycle.duration_s for cycle in cycles]
    stride_lengths = [100 * cycle.length_statures for cycle in cycles]
    measures = {
        "speed_pct_height_per_s": estimate_distance(
            speeds, prior_sd=2, absolute_error=1, overlap=2
        ),
        "stride_length_pct_height": estimate_distance(
            stride_lengths, prior_sd=2, absolute_error=1, overlap=2
        ),
        "step_length_asymmetry_pct": estimate_asymmetry(
            step_lengths, prior_sd=1.5, method_error=4 * error_multiplier
        ),
    }
    for side in Side:
        foot_lifts = [100 * _compute_foot_lift(cycle) for cycle in cycles if cycle.side is side]
        measures[f"step_length_{side}_pct_height"] = estimate_distance(
            step_lengths[side], prior_sd=1.5, absolute_error=2
        )
        measures[f"foot_lift_{side}_pct_height"] = estimate_distance(
            foot_lifts, prior_sd=0.7, absolute_error=2
        ).clip_below(0)
    return measures


def _compute_foot_lift(cycle: GaitCycle) -> float:
    """Return the swing ankle's peak height above the stance ankle, in statures."""
    ankles_y = cycle.points[:, Joint.ANKLE, :, 1]
    heights = ankles_y[:, cycle.side.column] - ankles_y[:, cycle.side.opposite.column]
    # The mean over both double-support phases, with the foot once in front and once behind, is an
    # offset caused by the camera.
    double_support_phases = [
        cycle.get_phase_index((step.start_s + step.toe_off_s) / 2) for step in cycle.steps
    ]
    swing_heights = heights[cycle.get_phase_index(cycle.steps[1].toe_off_s) :]
    return float(swing_heights.max() - heights[double_support_phases].mean())
