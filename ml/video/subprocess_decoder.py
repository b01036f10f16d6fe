"""Decode untrusted uploads in a subprocess with time and memory limits.

Requests and responses are lines of JSON on a socket pair. The line that describes a frame is
followed by its RGB bytes. The last response to a request has the key `end`, whose value is a
rejection reason or null.
"""

import json
import os
import resource
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from io import BufferedRWPair
from pathlib import Path
from typing import Any

import numpy as np

from ml.core.allocator import configure_allocator_for_frames
from ml.core.cpu import CORES_SHARED_BY_ENV_VAR
from ml.core.errors import InputRejectedError, RejectionReason
from ml.video.decode import Frame, prefetch_frames, read_creation_time, read_frames

MAX_MEMORY_BYTES = 2 * 2**30
READ_TIMEOUT_S = 60
REQUEST_TIMEOUT_S = 25 * 60
_MAX_RESPONSE_LINE_BYTES = 1000
# The subprocess inherits no other variable, because settings hold database and storage passwords.
_INHERITED_ENV_PREFIXES = ("PYTHONPATH", "LD_LIBRARY_PATH", CORES_SHARED_BY_ENV_VAR)


class DecoderStoppedError(Exception):
    """The decoder subprocess crashed, timed out, exceeded a resource limit or was killed."""


class SubprocessDecoder:
    """A client of the decoder subprocess, which is restarted after any unfinished request."""

    _is_busy: bool

    def __init__(self) -> None:
        self._start_process()

    def read_frames(self, path: Path, quarter_turns: int = 0) -> Iterator[Frame]:
        """Run `ml.video.decode.read_frames` in the subprocess, and return its frames."""

        def receive_frames() -> Iterator[Frame]:
            for response in self._send_request(path=str(path.absolute()), turns=int(quarter_turns)):
                rgb = np.empty(response["shape"], np.uint8)
                if self._stream.readinto(rgb.data.cast("B")) != rgb.size:
                    raise DecoderStoppedError
                yield Frame(response["time_s"], rgb)

        return prefetch_frames(receive_frames())

    def read_creation_time(self, path: Path) -> datetime | None:
        """Run `ml.video.decode.read_creation_time` in the subprocess, and return its result."""
        dates = [response["date"] for response in self._send_request(path=str(path.absolute()))]
        return datetime.fromisoformat(dates[0]) if dates else None

    def _send_request(self, **request: object) -> Iterator[Any]:
        """Send `request`, and yield each response before the final one."""
        if self._is_busy or self.process.poll() is not None:
            self.process.kill()
            self.process.wait()
            self._start_process()
        self._is_busy = True
        try:
            _send_message(self._stream, request)
            while "end" not in (response := _receive_message(self._stream)):
                yield response
        except (OSError, ValueError) as error:
            self.process.kill()
            raise DecoderStoppedError from error
        self._is_busy = False
        if response["end"]:
            raise InputRejectedError(RejectionReason(response["end"]))

    def _start_process(self) -> None:
        parent_socket, child_socket = socket.socketpair()
        with parent_socket, child_socket:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=child_socket.fileno(),
                env={
                    name: value
                    for name, value in os.environ.items()
                    if name.startswith(_INHERITED_ENV_PREFIXES)
                },
            )
            parent_socket.settimeout(READ_TIMEOUT_S)
            self._stream = parent_socket.makefile("rwb")
            self._is_busy = False


def _send_message(stream: BufferedRWPair, message: dict[str, object]) -> None:
    stream.write(json.dumps(message).encode() + b"\n")
    stream.flush()


def _receive_message(stream: BufferedRWPair) -> Any:
    return json.loads(stream.readline(_MAX_RESPONSE_LINE_BYTES))


def _serve_requests(stream: BufferedRWPair) -> None:
    """Apply the resource limits to this process, then answer requests until `stream` closes."""
    configure_allocator_for_frames()
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    # Forbid all file output. A core dump in particular would contain a patient's frames.
    for limit in (resource.RLIMIT_FSIZE, resource.RLIMIT_CORE):
        resource.setrlimit(limit, (0, 0))
    for request in map(json.loads, stream):
        signal.alarm(REQUEST_TIMEOUT_S)
        path = Path(request["path"])
        rejection_reason = None
        try:
            if "turns" in request:
                for frame in read_frames(path, request["turns"]):
                    _send_message(stream, {"time_s": frame.time_s, "shape": frame.rgb.shape})
                    stream.write(np.ascontiguousarray(frame.rgb).data)
            elif creation_time := read_creation_time(path):
                _send_message(stream, {"date": creation_time.isoformat()})
        except InputRejectedError as error:
            rejection_reason = error.reason
        _send_message(stream, {"end": rejection_reason})
        signal.alarm(0)


if __name__ == "__main__":
    with suppress(ConnectionError):
        _serve_requests(socket.socket(fileno=0).makefile("rwb"))
