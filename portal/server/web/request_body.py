"""Receive a request body into a spool file before Django sees the request."""

import asyncio
import errno
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import IO, Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.core.handlers.wsgi import WSGIRequest
from django.db import Error, close_old_connections
from knox.auth import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from gait.storage.local import has_free_space
from portal.server.web import protocol
from portal.server.web.environ import Environ

type Receive = Callable[[], Awaitable[Mapping[str, Any]]]

MAX_IN_MEMORY_BYTES = 2**16
MAX_ANONYMOUS_BYTES = 2**18
_DISCARD_TIMEOUT_S = 30
_DISCARD_IDLE_TIMEOUT_S = 2


class ClientDisconnectedError(Exception):
    pass


def has_credentials(environ: Environ) -> bool:
    """Return whether the request has a valid session or token. Views still authorise it."""
    request = WSGIRequest(dict(environ))
    close_old_connections()
    try:
        session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
        return SESSION_KEY in session or TokenAuthentication().authenticate(request) is not None
    except AuthenticationFailed, ValueError:
        return False
    except Error:
        # Let Django report the outage, rather than a missing body.
        return True


async def receive_body(receive: Receive, spool: IO[bytes], environ: Environ) -> None:
    """Copy the body to `spool` and rewind it.

    Raise TimeoutError if the client stalls, and OSError if the disk reserve would be used.
    """
    size = int(environ["CONTENT_LENGTH"])
    # Django's multipart parser copies each file out of the spool.
    copy_size = size if environ.get("CONTENT_TYPE", "").startswith("multipart/") else 0
    while (remaining_size := size - spool.tell()) > 0:
        # Repeated for each block, because concurrent uploads consume the same free space.
        if size > MAX_IN_MEMORY_BYTES and not has_free_space(
            settings.FILE_UPLOAD_TEMP_DIR, remaining_size + copy_size
        ):
            raise OSError(errno.ENOSPC, "The request body would use the disk reserve")
        spool.write(await _receive_block(receive))
    spool.seek(0)


async def _receive_block(receive: Receive) -> bytes:
    async with asyncio.timeout(protocol.STALL_TIMEOUT_S):
        message = await receive()
    if message["type"] == "http.disconnect":
        raise ClientDisconnectedError
    return bytes(message["body"])


async def discard_body(receive: Receive) -> None:
    """Read and drop an unread body for a bounded time.

    Closing a socket with unread data resets the connection, and the client loses the response.
    """
    with suppress(TimeoutError):
        async with asyncio.timeout(_DISCARD_TIMEOUT_S):
            while (await asyncio.wait_for(receive(), _DISCARD_IDLE_TIMEOUT_S)).get("more_body"):
                pass
