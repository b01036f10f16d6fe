"""tests/faults/test_external_database.py removes zone files from a real server."""

from datetime import UTC, datetime
from importlib.resources import files
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.db.models import Value
from django.db.models.functions import TruncTime

from accounts.middleware.time_zones import get_time_zone_names
from accounts.models import User
from tests.factories import UserFactory


@pytest.mark.slow
def test_database_converts_times_without_zone_files(db, monkeypatch):
    monkeypatch.setitem(vars(connection.ops), "server_zone_names", frozenset())
    user = UserFactory()
    zones = []
    for name in sorted(get_time_zone_names()):
        with files("tzdata").joinpath("zoneinfo", name).open("rb") as file:
            zones.append(ZoneInfo.from_file(file, name))
    # Later than every scheduled transition, so that each zone's POSIX rule applies.
    for instant in (datetime(2090, 1, 15, tzinfo=UTC), datetime(2090, 7, 15, tzinfo=UTC)):
        local_times = [TruncTime(Value(instant), tzinfo=zone) for zone in zones]
        query = User.objects.filter(pk=user.pk).values_list(*local_times)
        assert "Asia/Calcutta" not in str(query.query)
        assert list(query.get()) == [instant.astimezone(zone).time() for zone in zones]
