"""A django-q broker with priorities, FIFO order and leases, on the ORM broker's table.

`gait.services.queue` defines the queues and the format of the rows.
"""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import close_old_connections, transaction
from django.db.models.functions import Left
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.conf import Conf
from django_q.models import OrmQ
from django_q.signing import SignedPackage

from gait.models import Recording
from gait.services.queue import (
    DEFERRED_SUFFIX,
    MAINTENANCE_TASK,
    Queue,
    build_task_key,
    get_recording_id,
    get_tasks,
    route_legacy_tasks,
)

LEASE_DURATION = timedelta(seconds=20)
RETRY_DELAY = timedelta(seconds=30)
_LEASE_RENEWAL_INTERVAL = timedelta(seconds=5)


@dataclass
class _Lease:
    task_id: int
    started_at: datetime
    expires_at: datetime


class PriorityBroker(ORM):  # type: ignore[misc]
    """Lease one task at a time from each of the cluster's queues.

    django-q would otherwise prefetch two tasks, which a later, more urgent task could not overtake
    and an idle cluster could not take. A cluster needs one worker process for each of its queues.
    """

    def __init__(self, list_key: str | None = None) -> None:
        super().__init__(list_key)
        is_background = self.list_key == settings.BACKGROUND_CLUSTER
        self.queues = (Queue.MAIL, Queue.MAINTENANCE) if is_background else (Queue.ANALYSIS,)
        self._leases: dict[Queue, _Lease] = {}
        self._has_routed_legacy_tasks = False

    def enqueue(self, task: str) -> int:
        """Store the signed payload `task` and return its ID. Maintenance tasks are coalesced."""
        # Avoid `get_connection`, which closes an old connection and so releases its advisory locks.
        key = build_task_key(SignedPackage.loads(task))
        pending_tasks = OrmQ.objects.filter(key=key, lock__lte=timezone.now())
        row = pending_tasks.first() if key.endswith(MAINTENANCE_TASK) else None
        return int((row or OrmQ.objects.create(key=key, payload=task, lock=timezone.now())).pk)

    def dequeue(self) -> list[tuple[int, str]]:
        close_old_connections()
        if not (tasks := self.lease_tasks()):
            time.sleep(Conf.POLL)
        return tasks

    def lease_tasks(self) -> list[tuple[int, str]]:
        """Return the ID and payload of the next task of each queue that has none in progress."""
        if not self._has_routed_legacy_tasks:
            route_legacy_tasks()
            self._has_routed_legacy_tasks = True
        rows = (
            self._lease_next_task(queue) for queue in self.queues if not self._renew_lease(queue)
        )
        return [(row.pk, row.payload) for row in rows if row]

    def acknowledge(self, task_id: int) -> None:
        """Delete the task, or defer it by `RETRY_DELAY` if its recording is still unfinished."""
        if not transaction.get_connection().in_atomic_block:
            close_old_connections()
        task = OrmQ.objects.filter(pk=task_id)
        key = (task.values_list("key", flat=True).first() or "").removesuffix(DEFERRED_SUFFIX)
        recording_id = get_recording_id(key)
        if (
            recording_id
            and Recording.objects.filter_unfinished().filter(pk=recording_id).exists()
            and not OrmQ.objects.filter(key__contains=recording_id).exclude(pk=task_id).exists()
        ):
            task.update(key=key + DEFERRED_SUFFIX, lock=timezone.now() + RETRY_DELAY)
        else:
            task.delete()

    def _renew_lease(self, queue: Queue) -> bool:
        """Extend the lease on `queue`'s current task, and return whether it is still running."""
        if not (lease := self._leases.get(queue)):
            return False
        now = timezone.now()
        if now - lease.started_at > timedelta(seconds=Conf.RETRY):
            return False
        task = OrmQ.objects.filter(pk=lease.task_id, lock=lease.expires_at)
        if now + LEASE_DURATION - lease.expires_at < _LEASE_RENEWAL_INTERVAL:
            return bool(task.exists())
        lease.expires_at = now + LEASE_DURATION
        return bool(task.update(lock=lease.expires_at))

    def _lease_next_task(self, queue: Queue) -> Any:
        now = timezone.now()
        previous_lease = self._leases.pop(queue, None)
        # A deferred task keeps its position. To prevent a few slow failures from starving the
        # rest, the task after a deferral is the one that has been available for longest.
        was_deferred = previous_lease and OrmQ.objects.filter(pk=previous_lease.task_id).exists()
        ordering = ("lock", "pk") if was_deferred else ("pk",)
        available_tasks = (
            get_tasks(queue)
            .filter(lock__lte=now)
            .order_by(Left("key", len(f"{queue}/0")), *ordering)
        )
        # An idle cluster polls with one query and no transaction.
        if not available_tasks.exists():
            return None
        with transaction.atomic():
            if row := available_tasks.select_for_update(skip_locked=True).first():
                row.key = row.key.removesuffix(DEFERRED_SUFFIX)
                row.lock = now + LEASE_DURATION
                row.save(update_fields=["key", "lock"])
                self._leases[queue] = _Lease(row.pk, now, row.lock)
        return row
