"""Encode frames as an MP4 that every browser plays: H.264, without audio or metadata."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from ml.video.decode import Frame

_TICKS_PER_S = 90_000
_MAX_PENDING_FRAMES = 4
# The preset disables CABAC and deblocking. Enabling them costs little and halves the file size.
_X264_OPTIONS = {"preset": "ultrafast", "crf": "26", "x264-params": "cabac=1:deblock=1"}


def write_mp4(frames: Iterable[Frame], path: Path) -> None:
    for _ in tee_to_mp4(frames, path):
        pass


def tee_to_mp4(frames: Iterable[Frame], path: Path) -> Iterator[Frame]:
    """Yield `frames` unchanged, while a background thread encodes them to `path`.

    The file is complete only once the iterator is exhausted.
    """
    with (
        av.open(str(path), "w", format="mp4", options={"movflags": "+faststart"}) as container,
        ThreadPoolExecutor(max_workers=1) as executor,
    ):
        stream = container.add_stream("h264", rate=30, options=dict(_X264_OPTIONS))
        assert isinstance(stream, av.VideoStream)
        stream.cctx.pix_fmt = "yuv420p"
        stream.cctx.time_base = Fraction(1, _TICKS_PER_S)
        # A single encoder thread leaves the other core to the pose network.
        stream.cctx.thread_count = 1

        def encode_frame(frame: Frame) -> None:
            yuv = np.asarray(cv2.cvtColor(frame.rgb, cv2.COLOR_RGB2YUV_I420), np.uint8)
            raw_frame = av.VideoFrame.from_numpy_buffer(yuv, format="yuv420p")
            raw_frame.pts = round(frame.time_s * _TICKS_PER_S)
            container.mux(stream.encode(raw_frame))

        futures: deque[Future[None]] = deque()
        for index, frame in enumerate(frames):
            if index == 0:
                stream.cctx.height, stream.cctx.width = frame.rgb.shape[:2]
            futures.append(executor.submit(encode_frame, frame))
            if len(futures) > _MAX_PENDING_FRAMES:
                futures.popleft().result()
            yield frame
        for future in futures:
            future.result()
        container.mux(stream.encode())
