"""Settings for glibc's memory allocator."""

import ctypes

# Parameter numbers for mallopt(3).
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8


def configure_allocator_for_frames() -> None:
    """Reuse frame-sized blocks from the heap, and mmap larger ones, which would fragment it."""
    _set_malloc_option(_M_TRIM_THRESHOLD, 64_000_000)
    _set_malloc_option(_M_MMAP_THRESHOLD, 4_000_000)
    _set_malloc_option(_M_ARENA_MAX, 2)


def use_single_arena() -> None:
    """Set M_ARENA_MAX to 1; per-thread arenas each retain their peak allocation."""
    _set_malloc_option(_M_ARENA_MAX, 1)


def _set_malloc_option(parameter: int, value: int) -> None:
    ctypes.CDLL(None).mallopt(parameter, value)
