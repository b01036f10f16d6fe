"""Decode a video file into RGB frames, in display orientation and with real timestamps."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from ml.core.arrays import FloatArray, UInt8Array
from ml.core.cpu import get_decoder_thread_count
from ml.core.errors import InputRejectedError, RejectionReason
from ml.core.limits import MAX_DURATION_S, MAX_FRAMES, MAX_PIXELS, MAX_VIDEO_BYTES
from ml.video.exposure import PQ_TRANSFER_CHARACTERISTIC, normalize_brightness, tone_map_pq
from ml.video.frame_rate import check_frame_rate
from ml.video.metadata import check_duration, parse_creation_time, read_slowdown_factor

# Excludes playlists and every other container that can reference further files or URLs.
_ALLOWED_CONTAINER_FORMATS = "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg"
_MAX_WORKING_SIDE_PX = 1280
# The queue evens out the tracker's time per frame, which varies severalfold.
_PREFETCH_FRAME_COUNT = 6
# Gait events are interpolated between frames, so rates far above 30 fps only cost time.
_MAX_UNDECIMATED_FPS = 45
_DECIMATED_FRAME_INTERVAL_S = 0.03
_MIN_FRAME_INTERVAL_S = 0.02
# These formats store no presentation timestamps, and FFmpeg's estimates are out of order around
# B-frames. Their decoding timestamps (DTS) are used instead.
_DTS_CONTAINER_FORMATS = ("avi", "asf")
_ROTATION_CODES = (cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE)


@dataclass(frozen=True)
class Frame:
    time_s: float
    """Time since the first frame."""
    rgb: UInt8Array
    """Shape [row, column, (red, green, blue)]."""


def read_frames(path: Path, quarter_turns: int = 0) -> Iterator[Frame]:
    """Yield the frames of `path` in order, rotated counterclockwise by `quarter_turns`.

    Frames are decoded ahead in a background thread. Raise `InputRejectedError` if the file is not
    a video, is damaged or exceeds a limit.
    """
    with _open_container(path) as container:
        try:
            check_duration(container, _select_video_stream(container))
        except av.FFmpegError as error:
            raise InputRejectedError(RejectionReason.DAMAGED) from error
    with _open_container(path) as container:
        yield from prefetch_frames(_decode_frames(container, quarter_turns))


def prefetch_frames(frames: Iterator[Frame]) -> Iterator[Frame]:
    """Yield `frames`, while a background thread fetches the next `_PREFETCH_FRAME_COUNT`."""
    with ThreadPoolExecutor(max_workers=1) as executor:
        futures = deque(executor.submit(next, frames, None) for _ in range(_PREFETCH_FRAME_COUNT))
        while (frame := futures.popleft().result()) is not None:
            futures.append(executor.submit(next, frames, None))
            yield frame


def read_creation_time(path: Path) -> datetime | None:
    """Return the capture time in the metadata of `path`, or None if there is no plausible one."""
    with _open_container(path) as container:
        return parse_creation_time(container)


def retime_frames(frames: Iterable[Frame], slowdown_factor: float) -> Iterator[Frame]:
    """Divide the timestamps by `slowdown_factor`, and decimate slow motion to about 30 fps.

    This corrects a playback speed that the file's metadata does not declare.
    """
    previous_s = -1.0
    for frame in frames:
        time_s = frame.time_s / slowdown_factor
        if slowdown_factor <= 1 or time_s - previous_s >= _DECIMATED_FRAME_INTERVAL_S:
            previous_s = time_s
            yield Frame(time_s, frame.rgb)


def rotate_image(rgb: UInt8Array, quarter_turns: int) -> UInt8Array:
    """Rotate `rgb` counterclockwise by `quarter_turns` (0 to 3) times 90 degrees."""
    if quarter_turns == 0:
        return rgb
    return np.asarray(cv2.rotate(rgb, _ROTATION_CODES[quarter_turns - 1]), dtype=np.uint8)


def _open_container(path: Path) -> InputContainer:
    if path.stat().st_size > MAX_VIDEO_BYTES:
        raise InputRejectedError(RejectionReason.TOO_LARGE)
    try:
        # FFmpeg cannot parse an absolute path as a protocol URL.
        return av.open(
            str(path.absolute()),
            container_options={
                "format_whitelist": _ALLOWED_CONTAINER_FORMATS,
                "protocol_whitelist": "file",
            },
        )
    except av.FFmpegError as error:
        raise InputRejectedError(RejectionReason.NOT_A_VIDEO) from error


def _select_video_stream(container: InputContainer) -> av.VideoStream:
    """Return the main video stream, after checking that it has a codec and a permitted size."""
    stream = container.streams.best("video")
    if not isinstance(stream, av.VideoStream) or stream.cctx is None:
        raise InputRejectedError(RejectionReason.NOT_A_VIDEO)
    if stream.cctx.width * stream.cctx.height > MAX_PIXELS:
        raise InputRejectedError(RejectionReason.TOO_MANY_PIXELS)
    return stream


def _decode_frames(container: InputContainer, quarter_turns: int) -> Iterator[Frame]:
    """Yield frames that are downscaled, oriented for display and normalized in brightness."""
    stream = _select_video_stream(container)
    stream.cctx.thread_type = "AUTO"
    stream.cctx.thread_count = get_decoder_thread_count()
    scaler = VideoReformatter()
    converter = VideoReformatter()
    times_s: list[float] = []
    for time_s, raw_frame in _decode_timestamped_frames(container, stream):
        if not times_s:
            size = _compute_working_size(raw_frame, float(stream.sample_aspect_ratio or 1))
            # On 4K input, exact bilinear scaling costs as much as the pose network.
            interpolation = "FAST_BILINEAR" if raw_frame.width > 2 * size[0] else "BILINEAR"
            display_matrix = _read_display_matrix(raw_frame)
        times_s.append(time_s)
        # Scaling and color conversion each have a fast path. One combined call takes over twice
        # as long.
        scaled_frame = scaler.reformat(
            raw_frame, *size, format="yuv420p", interpolation=interpolation, threads=1
        )
        pixels = converter.reformat(scaled_frame, format="rgb24", threads=1).to_ndarray()
        rgb = _apply_display_matrix(np.asarray(pixels, dtype=np.uint8), display_matrix)
        if raw_frame.color_trc == PQ_TRANSFER_CHARACTERISTIC:
            rgb = tone_map_pq(rgb)
        yield Frame(time_s, rotate_image(normalize_brightness(rgb), quarter_turns))
    if not times_s:
        raise InputRejectedError(RejectionReason.DAMAGED)
    check_frame_rate(times_s)


def _read_display_matrix(raw_frame: av.VideoFrame) -> FloatArray:
    """Return the 2 x 2 rotation or reflection that a player applies to the row vector (x, y)."""
    side_data = raw_frame.side_data.get("DISPLAYMATRIX")
    if side_data is None:
        return np.eye(2)
    return np.frombuffer(bytes(side_data), np.int32).reshape(3, 3)[:2, :2].astype(float)


def _apply_display_matrix(rgb: UInt8Array, matrix: FloatArray) -> UInt8Array:
    if abs(matrix[0, 1]) > abs(matrix[0, 0]):
        rgb = np.asarray(cv2.transpose(rgb), dtype=np.uint8)
        matrix = matrix[::-1]
    for flip_code, scale in ((1, matrix[0, 0]), (0, matrix[1, 1])):
        if scale < 0:
            rgb = np.asarray(cv2.flip(rgb, flip_code), dtype=np.uint8)
    return rgb


def _decode_timestamped_frames(
    container: InputContainer, stream: av.VideoStream
) -> Iterator[tuple[float, av.VideoFrame]]:
    """Yield each frame with its real time in seconds, decimating high frame rates."""
    start_ticks: int | None = None
    previous_s = -1.0
    slowdown_factor = read_slowdown_factor(container, stream)
    is_decimated = (stream.average_rate or 0) * slowdown_factor > _MAX_UNDECIMATED_FPS
    min_interval_s = _DECIMATED_FRAME_INTERVAL_S if is_decimated else _MIN_FRAME_INTERVAL_S
    uses_dts = container.format.name in _DTS_CONTAINER_FORMATS
    try:
        for raw_frame in _decode_packets(container, stream):
            ticks = raw_frame.dts if uses_dts else raw_frame.pts
            if ticks is None or not stream.time_base:
                continue
            start_ticks = ticks if start_ticks is None else start_ticks
            time_s = float((ticks - start_ticks) * stream.time_base)
            # The duration in the header can be too short.
            if time_s > MAX_DURATION_S + 1:
                raise InputRejectedError(RejectionReason.TOO_LONG)
            time_s /= slowdown_factor
            if time_s - previous_s >= min_interval_s:
                previous_s = time_s
                yield time_s, raw_frame
    except av.FFmpegError as error:
        raise InputRejectedError(RejectionReason.DAMAGED) from error


def _decode_packets(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    for packet_index, packet in enumerate(container.demux(stream)):
        # A truncated file ends in a corrupt packet, which a threaded decoder would skip silently.
        if packet.is_corrupt:
            raise InputRejectedError(RejectionReason.DAMAGED)
        if packet_index > MAX_FRAMES:
            raise InputRejectedError(RejectionReason.TOO_LONG)
        for raw_frame in stream.decode(packet):
            # The resolution can change in mid-stream, after the header was checked.
            if raw_frame.width * raw_frame.height > MAX_PIXELS:
                raise InputRejectedError(RejectionReason.TOO_MANY_PIXELS)
            yield raw_frame


def _compute_working_size(raw_frame: av.VideoFrame, pixel_aspect_ratio: float) -> tuple[int, int]:
    """Return (width, height) in square pixels, no larger than the pose network can use.

    Both sides are even, as H.264 requires.
    """
    width = raw_frame.width * pixel_aspect_ratio
    height = raw_frame.height
    scale = min(1.0, _MAX_WORKING_SIDE_PX / max(width, height))
    return max(2, round(width * scale / 2) * 2), max(2, round(height * scale / 2) * 2)
