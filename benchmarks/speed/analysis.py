"""Time `gait-portal analyze` as a whole process, start-up included."""

import json
import subprocess
from functools import partial
from pathlib import Path

import psutil

from benchmarks.speed.clips import (
    decode_video,
    get_4k_clip,
    get_clip,
    list_source_videos,
    loop_clip,
)
from benchmarks.speed.timing import (
    PORTAL_COMMAND,
    BenchmarkConfig,
    measure_duration_s,
    measure_median_durations_s,
    print_result,
    run_subprocess,
    sample_memory_mb,
)

# Make myogait's model download fail, so that it falls back on the pose network that we use.
_PEER_SCRIPT = """
import sys
import myogait, myogait.models.mediapipe as backend
def fail_download(*_): raise OSError
backend._ensure_model = fail_download
for path in sys.argv[1:]:
    myogait.run_pipeline(path, model="mediapipe")
"""


def run_benchmarks(config: BenchmarkConfig) -> None:
    _compare_with_peer(config, "20 clips", list_source_videos(config)[:20])
    _compare_with_peer(config, "One 5-second clip", [get_clip(config, 5)])
    _compare_with_decoding(get_4k_clip(config))
    for duration_s in (15, 150):
        path = loop_clip(get_clip(config, 15), duration_s // 15)
        with sample_memory_mb(psutil.Process().children) as samples_mb:
            analysis_s = measure_duration_s(partial(_analyze_videos, path))
        print_result(f"{duration_s} s of 1080p30", f"{analysis_s:.1f} s, {max(samples_mb):.0f} MB")


def _compare_with_peer(config: BenchmarkConfig, name: str, paths: list[Path]) -> None:
    run_analysis = partial(_analyze_videos, *paths)
    if not config.peer_python:
        (analysis_s,) = measure_median_durations_s(run_analysis)
        print_result(name, f"{analysis_s:.1f} s")
        return
    run_peer = partial(run_subprocess, config.peer_python, "-c", _PEER_SCRIPT, *paths)
    analysis_s, peer_s = measure_median_durations_s(run_analysis, run_peer)
    print_result(
        name, f"{analysis_s:.1f} s; myogait {peer_s:.1f} s; ratio {peer_s / analysis_s:.1f}"
    )


def _compare_with_decoding(path: Path) -> None:
    analysis_s, decoding_s = measure_median_durations_s(
        partial(_analyze_videos, path), partial(decode_video, path), round_count=2
    )
    print_result(
        "30 s of 4K60 HEVC",
        f"{analysis_s:.1f} s; decoding alone {decoding_s:.1f} s; "
        f"ratio {analysis_s / decoding_s:.2f}",
    )


def _analyze_videos(*paths: Path) -> None:
    lines = subprocess.check_output([*PORTAL_COMMAND, "analyze", "--json", *paths]).splitlines()
    # A rejection would give a misleadingly short time.
    if [bool(json.loads(line)["gait_type"]) for line in lines] != [True] * len(paths):
        raise SystemExit(f"Not every clip was analyzed: {paths}")
