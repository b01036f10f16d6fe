"""Run calls at the same time, each on its own database connection."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection


def run_concurrently(*functions):
    """Call `functions` in parallel threads, released by one barrier, and return their results."""
    barrier = Barrier(len(functions))

    def call(function):
        try:
            connection.ensure_connection()
            barrier.wait()
            return function()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(functions)) as pool:
        return list(pool.map(call, functions))


def is_any_lock_awaited():
    """Return whether any database session is blocked on a lock."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted)")
        return cursor.fetchone()[0]
