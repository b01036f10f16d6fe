"""An ASGI application that calls Django's WSGI handler with fully received requests.

Django's own ASGI handler does not fit: it starts an unbounded number of threads, each with a new
database connection, spools a body of any size, and reads a synchronous stream whole into memory.
"""

import asyncio
import errno
from collections.abc import Awaitable, Callable, Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from http import HTTPStatus
from tempfile import SpooledTemporaryFile, TemporaryFile
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.http import FileResponse, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.translation import gettext as _

from gait.storage.local import has_free_space
from portal.middleware import IS_DISK_FULL_KEY, MAX_REQUEST_BYTES, USER_ID_KEY
from portal.server.web.environ import Environ, ProxyPolicy, build_environ
from portal.server.web.export_slots import ExportSlots
from portal.server.web.request_body import (
    MAX_ANONYMOUS_BYTES,
    MAX_IN_MEMORY_BYTES,
    ClientDisconnectedError,
    Receive,
    discard_body,
    has_credentials,
    receive_body,
)

type Send = Callable[[Mapping[str, Any]], Awaitable[None]]

_BLOCK_BYTES = 2**17
_MAX_IN_MEMORY_RESPONSE_BYTES = 2**18
_MAX_URL_BYTES = 4094


class BufferingGateway:
    def __init__(self, handler: WSGIHandler, proxy_policy: ProxyPolicy, thread_count: int) -> None:
        self._handler = handler
        self._proxy_policy = proxy_policy
        self._view_executor = ThreadPoolExecutor(thread_count, "view")
        # Separate, so that slow reads from a bucket do not delay pages.
        self._file_executor = ThreadPoolExecutor(thread_count, "file")
        self._export_slots = ExportSlots()

    async def __call__(self, scope: Mapping[str, Any], receive: Receive, send: Send) -> None:
        environ = build_environ(scope)
        self._proxy_policy.apply(environ)
        content_length = int(environ.get("CONTENT_LENGTH", 0))
        has_unread_body = content_length > 0 or "HTTP_TRANSFER_ENCODING" in environ
        response: HttpResponseBase
        try:
            with SpooledTemporaryFile(
                MAX_IN_MEMORY_BYTES, dir=str(settings.FILE_UPLOAD_TEMP_DIR)
            ) as spool:
                if len(scope["raw_path"]) + len(scope["query_string"]) > _MAX_URL_BYTES:
                    response = _create_error_response(HTTPStatus.REQUEST_URI_TOO_LONG)
                else:
                    if content_length and await self._buffer_body(environ, receive, spool):
                        has_unread_body = False
                    response = await _run_in(self._view_executor, self._call_django, environ)
        except ClientDisconnectedError:
            return
        except TimeoutError:
            response = _create_error_response(HTTPStatus.REQUEST_TIMEOUT)

        if isinstance(response, HttpResponse):
            await _send_buffered(response, send)
        elif isinstance(response, FileResponse):
            response.block_size = _BLOCK_BYTES
            await _send_streamed(response, environ, self._file_executor, receive, send)
        else:
            assert isinstance(response, StreamingHttpResponse)
            await self._send_export(response, environ, receive, send)
        if has_unread_body:
            await discard_body(receive)
        await send({"type": "http.response.body"})

    async def _buffer_body(
        self, environ: Environ, receive: Receive, spool: SpooledTemporaryFile[bytes]
    ) -> bool:
        """Return whether the body was received. If not, `environ` leads Django to a refusal."""
        size = int(environ["CONTENT_LENGTH"])
        if size > MAX_REQUEST_BYTES:
            return False
        if size > MAX_ANONYMOUS_BYTES and not await _run_in(
            self._view_executor, has_credentials, environ
        ):
            environ["CONTENT_LENGTH"] = "0"
            return False
        try:
            await receive_body(receive, spool, environ)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            # Closing flushes, which fails again on a full disk.
            with suppress(OSError):
                spool.close()
            environ[IS_DISK_FULL_KEY] = True
            return False
        environ["wsgi.input"] = spool
        return True

    def _call_django(self, environ: Environ) -> HttpResponseBase:
        response: HttpResponseBase = self._handler(environ, lambda *_: None)  # type: ignore[arg-type]
        if not isinstance(response, HttpResponse):
            return response
        response.close()
        if response.status_code not in (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED):
            response.setdefault("Content-Length", str(len(response.content)))
        return _spool_if_large(response)

    async def _send_export(
        self, response: StreamingHttpResponse, environ: Environ, receive: Receive, send: Send
    ) -> None:
        """Iterate `response` in one dedicated thread, whose connection owns its cursors."""
        async with self._export_slots.acquire(environ.get(USER_ID_KEY)) as is_acquired:
            if is_acquired:
                executor = ThreadPoolExecutor(1, "export")
                try:
                    await _send_streamed(response, environ, executor, receive, send)
                finally:
                    await _run_in(executor, connections.close_all)
                    executor.shutdown(wait=False)
                return
        await _run_in(self._file_executor, response.close)
        message = _("Too many downloads are running. Try again in a minute.")
        refusal = _create_error_response(HTTPStatus.SERVICE_UNAVAILABLE, message)
        refusal["Retry-After"] = "60"
        await _send_buffered(refusal, send)


async def _run_in[T](executor: Executor, function: Callable[..., T], *arguments: object) -> T:
    return await asyncio.get_running_loop().run_in_executor(executor, function, *arguments)


def _create_error_response(status: HTTPStatus, message: str = "") -> HttpResponse:
    response = HttpResponse(message or status.phrase, "text/plain; charset=utf-8", status)
    response["Content-Length"] = len(response.content)
    response["Cache-Control"] = "no-store"
    return response


def _spool_if_large(response: HttpResponse) -> HttpResponseBase:
    """Return `response` backed by a file if it is large, so a paused client holds little memory."""
    content = response.content
    directory = settings.FILE_UPLOAD_TEMP_DIR
    if len(content) <= _MAX_IN_MEMORY_RESPONSE_BYTES or not has_free_space(directory, len(content)):
        return response
    spool = TemporaryFile(dir=directory)  # noqa: SIM115 (FileResponse closes it)
    spool.write(content)
    spool.seek(0)
    spooled_response = FileResponse(spool, status=response.status_code)
    spooled_response.headers = response.headers
    spooled_response.cookies = response.cookies
    # A reference cycle can keep `response` alive until the next garbage collection.
    response.content = b""
    return spooled_response


async def _send_headers(response: HttpResponseBase, send: Send) -> None:
    headers = [
        *response.items(),
        *(("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values()),
        # A request sent just as an idle connection closes is lost, and proxies do not retry POSTs.
        ("Connection", "close"),
    ]
    encoded_headers = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]
    await send(
        {"type": "http.response.start", "status": response.status_code, "headers": encoded_headers}
    )


async def _send_block(block: bytes, send: Send) -> None:
    await send({"type": "http.response.body", "body": block, "more_body": True})


async def _send_buffered(response: HttpResponse, send: Send) -> None:
    await _send_headers(response, send)
    if response.status_code not in (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED):
        await _send_block(response.content, send)


async def _send_streamed(
    response: StreamingHttpResponse,
    environ: Environ,
    executor: Executor,
    receive: Receive,
    send: Send,
) -> None:
    """Send `response`, reading each block in `executor` after the socket took the previous one."""
    chunks = iter(()) if environ["REQUEST_METHOD"] == "HEAD" else iter(response)
    disconnection = asyncio.create_task(_wait_for_disconnection(receive))
    try:
        # Yield once, to detect a client that left while it waited for an export slot.
        await asyncio.sleep(0)
        if disconnection.done():
            return
        # Read before the headers are sent, so that an immediate failure is a 500.
        block = await _run_in(executor, _read_block, chunks)
        await _send_headers(response, send)
        while block and not disconnection.done():
            await _send_block(block, send)
            del block
            # uvicorn waits for its write buffer to drain before a send, and not after it.
            await _send_block(b"", send)
            block = await _run_in(executor, _read_block, chunks)
    finally:
        disconnection.cancel()
        await _run_in(executor, response.close)


def _read_block(chunks: Iterator[bytes]) -> bytes:
    """Return at least `_BLOCK_BYTES` from `chunks`, or the remainder."""
    parts = []
    size = 0
    for chunk in chunks:
        parts.append(chunk)
        size += len(chunk)
        if size >= _BLOCK_BYTES:
            break
    return b"".join(parts)


async def _wait_for_disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
