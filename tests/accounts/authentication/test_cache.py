"""The non-evicting database cache."""

from functools import partial

import pytest
from django.core.cache import cache
from django.db import connection

from tests.support.threads import run_concurrently


def test_set_beyond_max_entries_evicts_nothing(db):
    entries = {f"key-{index}": index for index in range(400)}
    cache.set_many(entries)
    cache.touch("key-0")
    assert cache.get_many(entries) == entries


def test_set_deletes_expired_rows(db):
    cache.set("permanent", 1, timeout=None)
    cache.set("expired", 1, timeout=-1)
    assert cache.get("expired") is None
    cache.set("new", 1)
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM cache ORDER BY 1")
        assert cursor.fetchall() == [(":1:new",), (":1:permanent",)]


@pytest.mark.slow
def test_add_over_expired_entry_succeeds_once_concurrently(committed_db):
    for _ in range(10):
        cache.set("key", "old", timeout=-5)
        results = run_concurrently(*(partial(cache.add, "key", index) for index in range(4)))
        assert results.count(True) == 1
        assert cache.get("key") == results.index(True)
