"""Read a video's slow-motion factor, creation time and duration without decoding any frame."""

from contextlib import suppress
from datetime import UTC, datetime

import av
from av.container import InputContainer

from ml.core.errors import InputRejectedError, RejectionReason
from ml.core.limits import MAX_DURATION_S

# Android's camera stores slow motion with 30 fps timestamps, and the true rate under this key.
# iPhones and some Samsung phones store real timestamps, and slow the video only on playback.
_CAPTURE_FPS_KEY = "com.android.capture.fps"
# In order of preference: an iPhone puts the capture time in the first, and the export time in the
# second.
_CREATION_TIME_KEYS = ("com.apple.quicktime.creationdate", "creation_time")
_STANDARD_FRAME_RATES = (24, 25, 30, 50, 60)


def read_slowdown_factor(container: InputContainer, stream: av.VideoStream) -> float:
    """Return playback duration over capture duration as the metadata declares it, by default 1."""
    with suppress(KeyError, ValueError, ZeroDivisionError):
        capture_fps = float((stream.metadata | container.metadata)[_CAPTURE_FPS_KEY])
        ratio = capture_fps / float(stream.average_rate or 0)
        # In dim light a camera records below its configured rate, but with real timestamps.
        if capture_fps >= 90 and 1.8 < ratio < 33:
            return capture_fps / _round_to_standard_rate(float(stream.average_rate or 0))
    return 1


def parse_creation_time(container: InputContainer) -> datetime | None:
    """Return the first plausible creation time in the metadata. A naive time is taken as UTC."""
    for key in _CREATION_TIME_KEYS:
        with suppress(KeyError, ValueError):
            timestamp = datetime.fromisoformat(container.metadata[key])
            # A camera clock that was never set starts at midnight on 1 January.
            is_clock_default = (timestamp.month, timestamp.day, timestamp.hour) == (1, 1, 0)
            if timestamp.year > 2000 and not is_clock_default:
                return timestamp.replace(tzinfo=timestamp.tzinfo or UTC)
    return None


def check_duration(container: InputContainer, stream: av.VideoStream) -> None:
    """Raise `InputRejectedError` if the video is longer than `MAX_DURATION_S`.

    Browser recordings declare no duration. Theirs is read from the packet timestamps, which
    consumes `container` but decodes nothing.
    """
    duration_s = (container.duration or 0) / av.time_base
    if not duration_s:
        ticks = [packet.pts for packet in container.demux(stream) if packet.pts is not None]
        duration_ticks = max(ticks, default=0) - min(ticks, default=0)
        duration_s = float(duration_ticks * (stream.time_base or 0))
    if duration_s > MAX_DURATION_S + 1:
        raise InputRejectedError(RejectionReason.TOO_LONG)


def _round_to_standard_rate(average_fps: float) -> float:
    """Return the nominal frame rate, which dropped frames make higher than `average_fps`."""
    matches = (fps for fps in _STANDARD_FRAME_RATES if 0.97 < fps / average_fps < 1.1)
    return next(matches, average_fps)
