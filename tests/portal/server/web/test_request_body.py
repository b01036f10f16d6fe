import asyncio
import errno
from io import BytesIO

import pytest

from portal.server.web import request_body


def test_receive_body_stops_when_disk_fills(monkeypatch):
    spool = BytesIO()
    monkeypatch.setattr(request_body, "has_free_space", lambda *_: spool.tell() < 200_000)

    async def receive():
        return {"type": "http.request", "body": bytes(100_000)}

    with pytest.raises(OSError, match=rf"Errno {errno.ENOSPC}\]"):
        asyncio.run(request_body.receive_body(receive, spool, {"CONTENT_LENGTH": "1000000"}))
    assert spool.tell() == 200_000
