"""Timestamps, orientation and rejections of `read_frames`, on small generated videos."""

from fractions import Fraction

import av
import numpy as np
import pytest

from ml.core.errors import InputRejectedError, RejectionReason
from ml.video.decode import read_frames


def encode_video(
    path, times_ms, *, codec="h264", size=(64, 48), pix_fmt="yuv420p", rotation=0, hflip=False
):
    """Write black frames with a white top left corner at `times_ms`, and return `path`."""
    rgb = np.zeros((size[1], size[0], 3), np.uint8)
    rgb[:16, :16] = 255
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=30, width=size[0], height=size[1])
        stream.cctx.pix_fmt = pix_fmt
        stream.cctx.time_base = Fraction(1, 1000)
        if rotation or hflip:
            stream.set_display_rotation(rotation, hflip=hflip)
        for time_ms in times_ms:
            frame = av.VideoFrame.from_ndarray(rgb, format="rgb24")
            frame.pts = time_ms
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def capture_rejection_reason(path):
    with pytest.raises(InputRejectedError) as raised:
        list(read_frames(path))
    return raised.value.reason


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt"),
    [("a.mp4", "h264", "yuv420p"), ("a.mov", "hevc", "yuv420p10le"), ("a.webm", "vp9", "yuv420p")],
)
def test_read_frames_variable_rate_times_start_at_zero(tmp_path, name, codec, pix_fmt):
    path = encode_video(tmp_path / name, [500, 540, 610, 650, 800], codec=codec, pix_fmt=pix_fmt)
    times_s = [frame.time_s for frame in read_frames(path)]
    assert times_s == pytest.approx([0, 0.04, 0.11, 0.15, 0.3], abs=0.002)


@pytest.mark.parametrize(
    ("display_options", "expected_shape", "white_corner"),
    [
        ({"rotation": -90}, (64, 48), (4, -4)),
        ({"rotation": 90}, (64, 48), (-4, 4)),
        ({"rotation": 180}, (48, 64), (-4, -4)),
        ({"hflip": True}, (48, 64), (4, -4)),
    ],
)
def test_read_frames_applies_display_matrix(
    tmp_path, display_options, expected_shape, white_corner
):
    frame, *_ = read_frames(encode_video(tmp_path / "a.mp4", [0, 40], **display_options))
    assert frame.rgb.shape[:2] == expected_shape
    assert frame.rgb[white_corner].min() > 200


@pytest.mark.parametrize("name", ["a.avi", "a.asf"])
def test_read_frames_orders_b_frames_without_presentation_times(tmp_path, name):
    frames = list(read_frames(encode_video(tmp_path / name, range(0, 1200, 40))))
    assert len(frames) >= 28
    assert np.diff([frame.time_s for frame in frames]) == pytest.approx(0.04)


def test_read_frames_tolerates_non_utf8_metadata(tmp_path):
    path = encode_video(tmp_path / "a.mp4", range(0, 330, 33))
    content = path.read_bytes()
    assert b"VideoHandler" in content
    path.write_bytes(content.replace(b"VideoHandler", b"Vid\xe9o\xffandler"))
    assert len(list(read_frames(path))) == 10


def test_read_frames_decimates_high_frame_rate(tmp_path):
    frames = list(read_frames(encode_video(tmp_path / "a.mp4", range(0, 1000, 5))))
    assert 30 <= len(frames) <= 34


@pytest.mark.parametrize(
    "content", [b"", b"a letter", bytes(range(256)) * 99], ids=["empty", "text", "binary"]
)
def test_read_frames_rejects_non_video(tmp_path, content):
    (tmp_path / "a.mp4").write_bytes(content)
    assert capture_rejection_reason(tmp_path / "a.mp4") is RejectionReason.NOT_A_VIDEO


def test_read_frames_rejects_playlist(tmp_path):
    encode_video(tmp_path / "secret.mp4", [0, 40])
    (tmp_path / "a.mp4").write_text("ffconcat version 1.0\nfile secret.mp4\n")
    assert capture_rejection_reason(tmp_path / "a.mp4") is RejectionReason.NOT_A_VIDEO


def test_read_frames_rejects_truncated_video(tmp_path, synthetic_video):
    content = synthetic_video.read_bytes()
    (tmp_path / "a.mp4").write_bytes(content[: len(content) // 2])
    assert capture_rejection_reason(tmp_path / "a.mp4") is RejectionReason.DAMAGED


@pytest.mark.parametrize(
    ("times_ms", "size", "expected"),
    [
        ([0, 500, 1000], (64, 48), RejectionReason.LOW_FRAME_RATE),
        ([0, 40, 310_000], (64, 48), RejectionReason.TOO_LONG),
        pytest.param([0], (5120, 2880), RejectionReason.TOO_MANY_PIXELS, marks=pytest.mark.slow),
    ],
)
def test_read_frames_rejects_video_beyond_limits(tmp_path, times_ms, size, expected):
    path = encode_video(tmp_path / "a.mp4", times_ms, size=size)
    assert capture_rejection_reason(path) is expected


def test_read_frames_rejects_oversized_file(tmp_path):
    with (tmp_path / "a.mp4").open("wb") as sparse_file:
        sparse_file.truncate(10**9 + 1)
    assert capture_rejection_reason(tmp_path / "a.mp4") is RejectionReason.TOO_LARGE
