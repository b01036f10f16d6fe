"""The CPU budget of one process, and of each video that it decodes."""

import os

CORES_SHARED_BY_ENV_VAR = "GAIT_CORES_SHARED_BY"
"""The number of processes that share the cores. `serve` sets it to its worker count."""
CONCURRENT_VIDEOS_ENV_VAR = "GAIT_VIDEOS_AT_ONCE"
"""The number of videos that this process decodes concurrently. `analyze` sets it."""
# One interpreter cannot use more cores, and each decoder thread buffers its own frames.
_MAX_CORE_COUNT = 4


def get_core_count() -> int:
    """Return the number of cores that this process may use."""
    core_count = len(os.sched_getaffinity(0)) // int(os.environ.get(CORES_SHARED_BY_ENV_VAR, 1))
    return min(max(core_count, 1), _MAX_CORE_COUNT)


def get_decoder_thread_count() -> int:
    """Return the number of threads for one video's decoder.

    Each thread waits for the preceding frame, so there is one more thread than cores. On a single
    core a second thread would only add overhead.
    """
    core_count = get_core_count() // int(os.environ.get(CONCURRENT_VIDEOS_ENV_VAR, 1))
    return core_count + 1 if core_count > 1 else 1
