"""Session-level PostgreSQL advisory locks that give each job to one worker at a time.

PostgreSQL releases a lock when its worker dies, or 60 s after its machine stops responding
(see `portal.postgresql.base`).
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from uuid import UUID

from django.db import connection

from gait.models import Recording, TrainedModel
from gait.services.queue import get_deferred_tasks

# Locks with two keys have a separate namespace from locks with one key, which recordings use.
_TRAINING_LOCK_KEYS = (0, 1)


def get_lock_key(object_id: UUID) -> int:
    """Return the top 63 bits of `object_id`, which fit PostgreSQL's signed bigint."""
    return object_id.int >> 65


def acquire_advisory_lock(object_id: UUID) -> AbstractContextManager[bool]:
    """Try to lock `object_id` without blocking. The context yields whether that succeeded."""
    return _try_lock(get_lock_key(object_id))


def acquire_training_lock() -> AbstractContextManager[bool]:
    """Try to become the only trainer. The context yields whether that succeeded."""
    return _try_lock(*_TRAINING_LOCK_KEYS)


def is_analysis_stalled() -> bool:
    """Return whether recordings are unfinished while no lock is held and no task is deferred."""
    return (
        Recording.objects.filter_unfinished().exists()
        and not _is_any_lock_held(key_count=1)
        and not get_deferred_tasks().exists()
    )


def is_training_stalled() -> bool:
    """Return whether a model is pending while no process holds the training lock."""
    return TrainedModel.objects.filter_pending().exists() and not _is_any_lock_held(key_count=2)


@contextmanager
def _try_lock(*keys: int) -> Iterator[bool]:
    placeholders = ", ".join(["%s"] * len(keys))
    is_acquired = _fetch_bool(f"SELECT pg_try_advisory_lock({placeholders})", *keys)
    try:
        yield is_acquired
    finally:
        if is_acquired and connection.connection and connection.is_usable():
            _fetch_bool(f"SELECT pg_advisory_unlock({placeholders})", *keys)


def _is_any_lock_held(key_count: int) -> bool:
    return _fetch_bool(
        "SELECT EXISTS (SELECT FROM pg_locks JOIN pg_database ON pg_database.oid = database "
        "WHERE locktype = 'advisory' AND objsubid = %s AND datname = current_database())",
        key_count,
    )


def _fetch_bool(query: str, *parameters: int) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return bool(cursor.fetchone()[0])
