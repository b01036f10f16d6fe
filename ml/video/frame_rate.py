"""Enforce the minimum frame rate for timing gait events, on videos and on pose tracks."""

from collections.abc import Sequence

import numpy as np

from ml.core.arrays import FloatArray
from ml.core.errors import InputRejectedError, RejectionReason
from ml.core.limits import MIN_FPS


def check_frame_rate(times_s: Sequence[float] | FloatArray) -> None:
    """Raise `InputRejectedError` if the median frame rate of `times_s` is below `MIN_FPS`."""
    # The 1% tolerance accepts a video at exactly `MIN_FPS` whose timestamps were rounded.
    if len(times_s) > 1 and np.median(np.diff(times_s)) > 1.01 / MIN_FPS:
        raise InputRejectedError(RejectionReason.LOW_FRAME_RATE)
