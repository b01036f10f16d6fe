"""Detect slow-motion and sped-up videos from physiologically implausible swing times."""

from collections.abc import Sequence

import numpy as np

from ml.core.errors import RejectionReason
from ml.core.subject import Subject
from ml.segmentation.cycles import GaitCycle
from ml.segmentation.steady_state import select_steady_cycles
from ml.subjects.clarification import ClarificationRequiredError
from ml.subjects.reidentification import PersonTracks
from ml.subjects.tracked_person import build_tracked_person

# A leg swings like a pendulum regardless of pathology: slow gait has a longer stance phase, but
# the faster leg's swing still takes about half a second.
_MAX_SWING_S = 0.66
# A stride at least this long implies a normal rhythm, neither very slow nor very fast.
_FULL_STRIDE_STATURES = 0.56
_MAX_FULL_STRIDE_S = 1.8
# For a height of 170 cm.
_MIN_FULL_STRIDE_SWING_S = 0.27
_EXTREME_SLOWDOWN_FACTOR = 6


def check_playback_speed(cycles: Sequence[GaitCycle], subject: Subject) -> None:
    """Raise `ClarificationRequiredError` if `cycles` are too slow or too fast for real time."""
    if not cycles:
        return
    swing_s, stride_s, stride_statures = np.median(
        [
            (min(step.swing_s for step in cycle.steps), cycle.duration_s, cycle.length_statures)
            for cycle in cycles
        ],
        axis=0,
    )
    is_full_stride = stride_statures > _FULL_STRIDE_STATURES
    if swing_s > _MAX_SWING_S or (is_full_stride and stride_s > _MAX_FULL_STRIDE_S):
        raise ClarificationRequiredError(RejectionReason.SLOW_MOTION)
    height_cm = subject.height_cm or (90 if subject.is_child else 170)
    if is_full_stride and swing_s < _MIN_FULL_STRIDE_SWING_S * np.sqrt(min(1, height_cm / 170)):
        raise ClarificationRequiredError(RejectionReason.SPED_UP)


def is_extreme_slow_motion(person: PersonTracks) -> bool:
    """Return whether `person` has plausible gait cycles once the tracks are sped up.

    Event detection finds no steps that take several seconds each, which leaves
    `check_playback_speed` no cycles to check.
    """
    cycles = select_steady_cycles(build_tracked_person(person, _EXTREME_SLOWDOWN_FACTOR).cycles)
    return bool(cycles) and all(
        cycle.duration_s > 0.6 and cycle.length_statures > 0.2 for cycle in cycles
    )
