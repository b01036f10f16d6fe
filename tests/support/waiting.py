"""Poll for a condition that another thread or process brings about."""

import time

_POLL_INTERVAL_S = 0.05


def wait_until(condition, timeout_s=120):
    """Call `condition` until it returns a truthy value, and return that value."""
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, f"The condition was still false after {timeout_s} s"
        time.sleep(_POLL_INTERVAL_S)
    return result
