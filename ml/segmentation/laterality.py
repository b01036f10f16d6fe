"""Correct the pose network's left-right swaps of the legs, by Viterbi decoding."""

from collections.abc import Iterable

import numpy as np

from ml.core.arrays import BoolArray, FloatArray
from ml.pose.skeleton import LEG, Joint, Side

_CONTACT_WEIGHT = 8.0
# A small cost per swapped frame, so that the network's labels stand where the evidence is equal.
_SWAP_PRIOR_COST = 0.002


def correct_left_right_swaps(
    times_s: FloatArray, points: FloatArray, contacts: Iterable[tuple[Side, float]]
) -> FloatArray:
    """Return a copy of `points` with the legs swapped in the frames where they are mislabeled.

    The chosen labeling minimizes leg displacement between frames, and favors the landing foot being
    ahead at each (side, time in seconds) of `contacts`. `points` is as `WalkingPass.points`.
    """
    legs = points[:, LEG]
    displacements = np.linalg.norm(legs[1:] - legs[:-1], axis=-1).sum(axis=(1, 2))
    swap_displacements = np.linalg.norm(legs[1:] - legs[:-1, :, ::-1], axis=-1).sum(axis=(1, 2))
    swap_costs = np.full(len(legs), _SWAP_PRIOR_COST)
    for side, time_s in contacts:
        index = min(int(np.searchsorted(times_s, time_s)), len(legs) - 1)
        ankle_xs = points[index, Joint.ANKLE, :, 0]
        lead = ankle_xs[side.column] - ankle_xs[side.opposite.column]
        swap_costs[index] = _CONTACT_WEIGHT * lead
    is_swapped = decode_viterbi(swap_costs, swap_displacements - displacements)
    relabeled_points = points.copy()
    relabeled_points[is_swapped, LEG] = legs[is_swapped, :, ::-1]
    return relabeled_points


def decode_viterbi(true_state_costs: FloatArray, transition_costs: FloatArray) -> BoolArray:
    """Return the sequence of Boolean states with the minimum total cost.

    State `i` costs `true_state_costs[i]` if true, and nothing if false. A change of state between
    `i` and `i + 1` costs `transition_costs[i]`. Costs may be negative.
    """
    path_costs = np.array([0, true_state_costs[0]])
    # The backpointers: whether the best path into [index, state] comes from the other state.
    is_transition = np.zeros((len(true_state_costs), 2), dtype=bool)
    for index in range(1, len(true_state_costs)):
        switch_costs = path_costs[::-1] + transition_costs[index - 1]
        is_transition[index] = switch_costs < path_costs
        path_costs = np.minimum(path_costs, switch_costs) + np.array([0, true_state_costs[index]])
    states = np.zeros(len(true_state_costs), dtype=bool)
    state = int(np.argmin(path_costs))
    for index in reversed(range(len(states))):
        states[index] = state
        state ^= int(is_transition[index, state])
    return states
