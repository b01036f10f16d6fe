"""uvicorn's HTTP/1.1 protocol, with the header and write timeouts that it lacks."""

import asyncio
import socket
from contextlib import suppress

from uvicorn.protocols.http.h11_impl import H11Protocol

# The time allowed for all request headers, and between two reads or two writes of a body.
STALL_TIMEOUT_S = 60.0
_MAX_UNSENT_KERNEL_BYTES = 2**16
# Some Python builds omit the constant. 25 is its value on Linux.
_TCP_NOTSENT_LOWAT = getattr(socket, "TCP_NOTSENT_LOWAT", 25)


class TimeoutProtocol(H11Protocol):
    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # Any unsent byte then triggers `pause_writing`, the last bytes of a response included.
        transport.set_write_buffer_limits(high=0)
        # Without it the kernel buffers megabytes, which hides a slow reader's progress.
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(
                socket.IPPROTO_TCP, _TCP_NOTSENT_LOWAT, _MAX_UNSENT_KERNEL_BYTES
            )
        self._timer = self.loop.call_later(STALL_TIMEOUT_S, self._abort_if_headers_incomplete)

    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_timer()
        super().connection_lost(exc)

    def pause_writing(self) -> None:
        super().pause_writing()
        self._start_write_timer()

    def resume_writing(self) -> None:
        self._cancel_timer()
        super().resume_writing()

    def _abort_if_headers_incomplete(self) -> None:
        if self.cycle is None:
            self.transport.abort()

    def _start_write_timer(self) -> None:
        self._cancel_timer()
        unsent_bytes = self.transport.get_write_buffer_size()
        self._timer = self.loop.call_later(STALL_TIMEOUT_S, self._abort_if_stalled, unsent_bytes)

    def _abort_if_stalled(self, previous_unsent_bytes: int) -> None:
        if self.transport.get_write_buffer_size() < previous_unsent_bytes:
            self._start_write_timer()
        else:
            self.transport.abort()

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
