"""A gunicorn worker that runs uvicorn in front of Django's WSGI handler."""

import os
import resource
from contextlib import suppress

import uvicorn
from gunicorn.workers.base import Worker

from portal.server.web.protocol import TimeoutProtocol

_MAX_CONNECTIONS = 1000
# A connection holds a socket and up to two files.
_MIN_OPEN_FILES = 8 * _MAX_CONNECTIONS


class BufferingWorker(Worker):  # type: ignore[misc]
    def run(self) -> None:
        # The gateway imports models, and gunicorn loads Django only after this module.
        from portal.server.web.environ import ProxyPolicy
        from portal.server.web.gateway import BufferingGateway

        _raise_open_file_limit()
        proxy_policy = ProxyPolicy(self.cfg.forwarded_allow_ips, self.cfg.secure_scheme_headers)
        config = uvicorn.Config(
            BufferingGateway(self.wsgi, proxy_policy, thread_count=self.cfg.threads),
            http=TimeoutProtocol,
            loop="asyncio",
            ws="none",
            lifespan="off",
            interface="asgi3",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            limit_concurrency=_MAX_CONNECTIONS,
            h11_max_incomplete_event_size=2**16,
            callback_notify=self._send_heartbeat,
            timeout_notify=1,
        )
        self._server = uvicorn.Server(config)
        self._server.run(sockets=[listener.sock for listener in self.sockets])

    async def _send_heartbeat(self) -> None:
        """Notify the gunicorn arbiter, and shut down if it has died."""
        self.notify()
        if os.getppid() != self.ppid:
            self._server.should_exit = True


def _raise_open_file_limit() -> None:
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft_limit < _MIN_OPEN_FILES:
        new_limit = _MIN_OPEN_FILES if hard_limit < 0 else min(_MIN_OPEN_FILES, hard_limit)
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (new_limit, hard_limit))
