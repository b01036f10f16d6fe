"""The cache for rate-limit counters, used TOTP codes and allauth's locks."""

import base64
import pickle
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.db import DatabaseCache
from django.db import connection

_MAX_DELETIONS_PER_WRITE = 100
_MAX_EXPIRY = datetime(9999, 1, 1, tzinfo=UTC)


class NonEvictingDatabaseCache(DatabaseCache):
    """Keep each entry until it expires, and write it in one atomic statement.

    Django's backend evicts unexpired entries beyond MAX_ENTRIES, lets two concurrent `add` calls
    both replace an expired entry, and can delete a new entry while reading its predecessor.
    """

    def __init__(self, table: str, params: dict[str, Any]) -> None:
        super().__init__(table, params)
        self._quoted_table = connection.ops.quote_name(table)

    def get_many(self, keys: Iterable[Any], version: int | None = None) -> dict[Any, Any]:
        keys_by_cache_key = {self.make_and_validate_key(key, version): key for key in keys}
        with connection.cursor() as cursor:
            cursor.execute(
                f"SELECT cache_key, value FROM {self._quoted_table} "
                "WHERE cache_key = ANY(%s) AND expires > %s",
                [list(keys_by_cache_key), _get_now()],
            )
            return {
                keys_by_cache_key[cache_key]: pickle.loads(base64.b64decode(value))
                for cache_key, value in cursor
            }

    def set(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> None:
        self._upsert_entry(self.make_and_validate_key(key, version), value, timeout, replace=True)

    def add(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> bool:
        cache_key = self.make_and_validate_key(key, version)
        return self._upsert_entry(cache_key, value, timeout, replace=False)

    def _upsert_entry(self, cache_key: str, value: Any, timeout: Any, *, replace: bool) -> bool:
        """Return whether `value` was stored. An unexpired entry is kept unless `replace` is set."""
        expiry_s = self.get_backend_timeout(timeout)
        expires_at = _MAX_EXPIRY if expiry_s is None else datetime.fromtimestamp(expiry_s, UTC)
        encoded_value = base64.b64encode(pickle.dumps(value, self.pickle_protocol)).decode()
        self._cull()
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {self._quoted_table} AS entry (cache_key, value, expires) "
                "VALUES (%s, %s, %s) ON CONFLICT (cache_key) "
                "DO UPDATE SET value = excluded.value, expires = excluded.expires "
                "WHERE %s OR entry.expires <= %s",
                [cache_key, encoded_value, expires_at, replace, _get_now()],
            )
            return bool(cursor.rowcount)

    def _cull(self, *_: Any) -> None:
        """Delete expired entries only. The inherited `touch` calls this too."""
        with connection.cursor() as cursor:
            cursor.execute(
                f"DELETE FROM {self._quoted_table} WHERE cache_key IN ("
                f"SELECT cache_key FROM {self._quoted_table} WHERE expires <= %s "
                "LIMIT %s FOR UPDATE SKIP LOCKED)",
                [_get_now(), _MAX_DELETIONS_PER_WRITE],
            )


def _get_now() -> datetime:
    """Return the current time from the clock that `get_backend_timeout` uses."""
    return datetime.fromtimestamp(time.time(), UTC)
