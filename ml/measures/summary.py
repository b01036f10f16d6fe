"""Compute all measures of one walk."""

from collections.abc import Sequence

from ml.core.arrays import FloatArray
from ml.measures.angles import measure_leg_angles, measure_upper_body_angles
from ml.measures.interval import Measure
from ml.measures.rhythm import compute_episode_measures, compute_variability_measures
from ml.measures.spatial import compute_spatial_measures
from ml.measures.temporal import compute_temporal_measures
from ml.segmentation.cycles import GaitCycle
from ml.segmentation.episodes import Episode


def measure_walk(
    cycles: Sequence[GaitCycle],
    episodes: Sequence[Episode] = (),
    all_cycles: Sequence[GaitCycle] = (),
) -> tuple[dict[str, Measure], dict[str, FloatArray]]:
    """Return the measures, with distances in percent of height, and each joint's mean curve.

    `cycles` are the steady-state cycles. `all_cycles` adds the irregular ones, for variability.
    """
    measures = compute_temporal_measures(cycles)
    step_time_s = measures["stride_time_s"].value / 2
    leg_measures, curves = measure_leg_angles(cycles)
    measures |= compute_spatial_measures(cycles)
    measures |= leg_measures
    measures |= measure_upper_body_angles(cycles)
    measures |= compute_variability_measures(all_cycles or cycles)
    measures |= compute_episode_measures(episodes, step_time_s)
    return measures, curves
