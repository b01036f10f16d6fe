"""Real videos, re-encoded at the durations and resolutions that the benchmarks need."""

from fractions import Fraction
from itertools import chain, cycle, islice
from pathlib import Path

import av

from benchmarks.speed.timing import BenchmarkConfig

_SOURCE_FPS = 30
# Approximately the bit rates that phones record at.
_BITS_PER_PIXEL = {"h264": 0.25, "hevc": 0.11}
_ENCODER_OPTIONS = {
    "h264": {"preset": "veryfast"},
    "hevc": {"preset": "ultrafast", "x265-params": "log-level=none"},
}


def list_source_videos(config: BenchmarkConfig) -> list[Path]:
    return sorted((config.data_directory / "videos/koa-pd-nm").glob("*.MOV"))


def get_clip(
    config: BenchmarkConfig,
    duration_s: int,
    height_px: int = 1080,
    fps: int = 30,
    codec: str = "h264",
) -> Path:
    """Return a clip of one subject walking back and forth. Encode it unless it is cached."""
    path = config.cache_directory / f"{duration_s}s-{height_px}p{fps}-{codec}.mp4"
    if path.exists():
        return path
    source_paths = [config.data_directory / f"videos/koa-pd-nm/005_NM_0{n}.MOV" for n in (1, 2)]
    frames = chain.from_iterable(av.open(source).decode(video=0) for source in cycle(source_paths))
    width_px = height_px * 16 // 9
    temporary_path = path.with_suffix(".part")
    with av.open(temporary_path, "w", format="mp4") as container:
        stream = container.add_stream(codec, rate=fps, options=_ENCODER_OPTIONS[codec])
        assert isinstance(stream, av.VideoStream)
        stream.cctx.width = width_px
        stream.cctx.height = height_px
        stream.cctx.bit_rate = round(_BITS_PER_PIXEL[codec] * width_px * height_px * fps)
        stream.cctx.thread_type = "AUTO"
        for index, frame in enumerate(islice(frames, _SOURCE_FPS * duration_s)):
            resized_frame = frame.reformat(width_px, height_px, "yuv420p")
            for copy_index in range(fps // _SOURCE_FPS):
                resized_frame.pts = index * fps // _SOURCE_FPS + copy_index
                resized_frame.time_base = Fraction(1, fps)
                container.mux(stream.encode(resized_frame))
        container.mux(stream.encode())
    return temporary_path.rename(path)


def loop_clip(path: Path, loop_count: int) -> Path:
    """Write `path` repeated `loop_count` times, without re-encoding, and return the new path."""
    output_path = path.with_stem(f"{path.stem}-x{loop_count}")
    with av.open(output_path, "w") as container:
        for loop_index in range(loop_count):
            with av.open(path) as source:
                input_stream = source.streams.video[0]
                if loop_index == 0:
                    output_stream = container.add_stream_from_template(input_stream)
                time_offset = loop_index * (input_stream.duration or 0)
                for packet in source.demux(input_stream):
                    if packet.dts is not None and packet.pts is not None:
                        packet.pts += time_offset
                        packet.dts += time_offset
                        packet.stream = output_stream
                        container.mux(packet)
    return output_path


def get_4k_clip(config: BenchmarkConfig) -> Path:
    """Return 30 seconds of 4K60 HEVC."""
    return loop_clip(get_clip(config, 10, 2160, 60, "hevc"), 3)


def decode_video(path: Path) -> None:
    """Decode `path` on every core and discard the frames, as a baseline for the analysis."""
    with av.open(path) as container:
        container.streams.video[0].cctx.thread_type = "AUTO"
        for _ in container.decode(video=0):
            pass
