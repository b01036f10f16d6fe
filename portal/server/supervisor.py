"""The loop that keeps the services and the embedded database running."""

import time
from collections.abc import Callable, Sequence
from threading import Event

from django.db import DatabaseError, connection

from gait.services.advisory_locks import is_analysis_stalled, is_training_stalled
from gait.tasks.retention import delete_stale_temporary_files
from portal.server.database import EmbeddedDatabase
from portal.server.services import AnalysisWorker, Service

_POLL_INTERVAL_S = 2
_STALL_TIMEOUT_S = 60


class OnDemandTrainer:
    """Runs the trainer process only while a model is pending, so it holds no memory otherwise."""

    def __init__(self) -> None:
        self._service: Service | None = None

    def start_if_needed(self) -> None:
        """Reap a trainer that has exited, and start one if a pending model has none."""
        if self._service and self._service.detect_failure():
            self.stop()
        if not self._service and _check_database_condition(is_training_stalled):
            self._service = Service("trainer", ["portal.server.trainer"])

    def stop(self) -> None:
        if self._service:
            self._service.stop()
        self._service = None


def supervise_services(
    services: Sequence[Service],
    trainer: OnDemandTrainer | None,
    embedded_database: EmbeddedDatabase | None,
    stop_event: Event,
) -> None:
    """Restart failed services and stalled analysis workers until `stop_event` is set."""
    last_progress_at = time.monotonic()
    while not stop_event.wait(_POLL_INTERVAL_S):
        if embedded_database:
            embedded_database.restart_if_stopped()
        if not _check_database_condition(is_analysis_stalled):
            last_progress_at = time.monotonic()
        is_stalled = time.monotonic() - last_progress_at > _STALL_TIMEOUT_S
        if is_stalled:
            last_progress_at = time.monotonic()
        for service in services:
            if reason := service.detect_failure():
                service.restart(reason)
            elif is_stalled and isinstance(service, AnalysisWorker):
                service.restart("is taking no work")
        if trainer:
            trainer.start_if_needed()
        delete_stale_temporary_files()


def _check_database_condition(predicate: Callable[[], bool]) -> bool:
    """Return `predicate()`. If its query fails, return False and reconnect on the next call."""
    try:
        return predicate()
    except DatabaseError:
        connection.close()
        return False
