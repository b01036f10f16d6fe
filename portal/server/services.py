"""The child processes that `serve` starts, and how each one's failure is detected."""

import ctypes
import logging
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

import psutil
from django.conf import settings

logger = logging.getLogger(__name__)

_PR_SET_PDEATHSIG = 1
_STOP_TIMEOUT_S = 4


class Service:
    """A Python module that runs in its own process group. The constructor starts it."""

    def __init__(
        self,
        name: str,
        arguments: Sequence[str],
        inherited_descriptors: Sequence[int] = (),
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.name = name
        # With -P, an `ml` or `portal` in the working directory cannot shadow our packages.
        self._command = [sys.executable, "-P", "-m", *arguments]
        self._inherited_descriptors = inherited_descriptors
        self._environment = environment or {}
        self._process = self._start_process()

    def detect_failure(self) -> str | None:
        """Return why the service needs a restart, as a clause for the log, or None."""
        return None if self._process.poll() is None else "has stopped"

    def restart(self, reason: str) -> None:
        logger.error("Restarting the %s, which %s", self.name, reason)
        self._kill_process_group()
        self._process = self._start_process()

    def stop(self) -> None:
        """Send SIGTERM, wait up to `_STOP_TIMEOUT_S`, and then kill the whole process group."""
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_STOP_TIMEOUT_S)
        self._kill_process_group()

    def _kill_process_group(self) -> None:
        # This loses no work: the next worker restarts an interrupted analysis.
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _start_process(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            self._command,
            stdin=subprocess.DEVNULL,
            env={**os.environ, **self._environment},
            pass_fds=self._inherited_descriptors,
            # A process group and not a session: Linux ignores nice values across sessions.
            process_group=0,
            preexec_fn=_set_parent_death_signal,
        )


class WebServer(Service):
    """gunicorn, accepting connections on `listener`."""

    def __init__(self, listener: socket.socket) -> None:
        arguments = [
            "gunicorn",
            *("--config", "python:portal.server.gunicorn_config"),
            "--no-control-socket",
            *("--bind", f"fd://{listener.fileno()}"),
        ]
        super().__init__("web server", arguments, [listener.fileno()])


class TaskCluster(Service):
    """A django-q cluster."""

    def __init__(self, name: str, cluster_name: str) -> None:
        super().__init__(name, ["django", "qcluster"], environment={"Q_CLUSTER_NAME": cluster_name})
        self._known_processes: set[psutil.Process] = set()

    def detect_failure(self) -> str | None:
        """Also report the loss of any process since the last call.

        django-q replaces a killed process, but can then deadlock on a lock that the process held.
        """
        if reason := super().detect_failure():
            return reason
        with suppress(psutil.NoSuchProcess):
            sentinels = psutil.Process(self._process.pid).children()
            processes = {child for sentinel in sentinels for child in sentinel.children()}
            lost_processes = self._known_processes - processes
            self._known_processes = processes
            if lost_processes:
                return "has lost a process"
        return None

    def restart(self, reason: str) -> None:
        self._known_processes = set()
        super().restart(reason)


class AnalysisWorker(TaskCluster):
    """The cluster that analyzes recordings and runs inspections."""

    def __init__(self) -> None:
        super().__init__("worker", str(settings.Q_CLUSTER["name"]))


class BackgroundWorker(TaskCluster):
    """The cluster that sends mail and runs the periodic maintenance."""

    def __init__(self) -> None:
        super().__init__("background worker", settings.BACKGROUND_CLUSTER)


def _set_parent_death_signal() -> None:
    """Have Linux terminate this process if the supervisor is killed, which frees the port."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
