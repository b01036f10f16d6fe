"""The benchmarks' configuration, and helpers that measure time and memory."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from threading import Event, Thread

import psutil

PORTAL_COMMAND = [sys.executable, "-m", "portal"]
_MEMORY_SAMPLE_INTERVAL_S = 0.2

type Action = Callable[[], object]


@dataclass(frozen=True)
class BenchmarkConfig:
    data_directory: Path
    cache_directory: Path
    """Holds the encoded clips and the seeded clinic."""
    peer_python: Path | None
    """The interpreter of an environment that has myogait, to compare with."""


def measure_duration_s(action: Action) -> float:
    started_at = time.perf_counter()
    action()
    return time.perf_counter() - started_at


def measure_median_durations_s(*actions: Action, round_count: int = 3) -> list[float]:
    """Return each action's median. They alternate, so drift in host speed affects all alike."""
    rounds = [[measure_duration_s(action) for action in actions] for _ in range(round_count)]
    return [median(durations_s) for durations_s in zip(*rounds, strict=True)]


def run_subprocess(*command: str | Path) -> None:
    subprocess.run(command, check=True, capture_output=True)


def print_result(name: str, result: str) -> None:
    print(f"  {name:<58}{result}", flush=True)


@contextmanager
def sample_memory_mb(
    get_processes: Callable[[], Sequence[psutil.Process]],
) -> Iterator[list[float]]:
    """Yield a list to which a thread appends the processes' total RSS, five times a second."""
    samples_mb: list[float] = []
    stop_event = Event()

    def collect_samples() -> None:
        while not stop_event.is_set():
            with suppress(psutil.Error):
                total_bytes = sum(process.memory_info().rss for process in get_processes())
                samples_mb.append(total_bytes / 1e6)
            stop_event.wait(_MEMORY_SAMPLE_INTERVAL_S)

    thread = Thread(target=collect_samples)
    thread.start()
    try:
        yield samples_mb
    finally:
        stop_event.set()
        thread.join()
