"""Enqueue tasks, and assign each task a queue and a priority.

Tasks are rows of django-q's `OrmQ` table. `OrmQ.key` is "<queue>/<priority>/<subject>", and
`OrmQ.lock` is when the task is next available. `gait.tasks.broker` leases them to the workers.
"""

import logging
from collections.abc import Mapping
from datetime import timedelta
from enum import IntEnum, StrEnum
from typing import Any
from uuid import UUID

from django.core.signing import BadSignature
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django_q.models import OrmQ
from django_q.signing import SignedPackage
from django_q.tasks import async_task

from accounts.mail.outbox import get_mail_priority
from gait.models import Recording

logger = logging.getLogger(__name__)

# Queued tasks and the schedule store these paths, so changing one requires a data migration.
ANALYSIS_TASK = "gait.tasks.analysis.analyze_recording"
INSPECTION_TASK = "gait.tasks.inspection.run_inspection"
MAINTENANCE_TASK = "gait.tasks.maintenance.run_maintenance"
ERASURE_TASK = "gait.tasks.retention.delete_erased_files"
MAIL_TASK = "accounts.mail.outbox.deliver"

# Ends the key of a task that ran without finishing its recording and has not been leased since.
DEFERRED_SUFFIX = "/deferred"
# The key of every task that release 0.4.0 queued.
_LEGACY_KEY = "gait"
_NEW_UPLOAD_MAX_AGE = timedelta(days=1)


class Queue(StrEnum):
    ANALYSIS = "analysis"
    MAIL = "mail"
    MAINTENANCE = "maintenance"


class AnalysisPriority(IntEnum):
    """The order within the analysis queue. A lower value runs first."""

    NEW_UPLOAD = 1
    REANALYSIS = 2
    IMPORT = 3


def enqueue_analysis(recording_id: UUID) -> None:
    async_task(ANALYSIS_TASK, recording_id)


def requeue_unfinished_recordings() -> None:
    """Queue each unfinished recording that has no task, and make deferred tasks available."""
    route_legacy_tasks()
    unfinished_recordings = Recording.objects.filter_unfinished().order_by("uploaded_at")
    # Read the recordings before the tasks, so that one committed in between is not queued twice.
    recording_ids = list(unfinished_recordings.values_list("pk", flat=True))
    task_keys = get_tasks(Queue.ANALYSIS).values_list("key", flat=True)
    queued_ids = set(map(get_recording_id, task_keys))
    for recording_id in recording_ids:
        if str(recording_id) not in queued_ids:
            enqueue_analysis(recording_id)
    get_deferred_tasks().update(lock=timezone.now())


def get_tasks(queue: Queue) -> QuerySet[Any]:
    tasks: QuerySet[Any] = OrmQ.objects.filter(key__startswith=f"{queue}/")
    return tasks


def get_deferred_tasks() -> QuerySet[Any]:
    """Return the deferred analysis tasks whose retry delay has not elapsed."""
    return get_tasks(Queue.ANALYSIS).filter(key__endswith=DEFERRED_SUFFIX, lock__gt=timezone.now())


def get_recording_id(key: str) -> str:
    """Return the recording ID in an analysis task's `key`, or "" for another task."""
    return key.split("/")[2] if key.startswith(f"{Queue.ANALYSIS}/") else ""


def build_task_key(task: Mapping[str, Any]) -> str:
    """Return the `OrmQ.key` for the deserialized django-q payload `task`."""
    task_path = task["func"]
    if task_path == MAIL_TASK:
        return f"{Queue.MAIL}/{get_mail_priority(task['args'][0])}/"
    if task_path in (MAINTENANCE_TASK, ERASURE_TASK):
        return f"{Queue.MAINTENANCE}/0/{task_path}"
    if task_path == ANALYSIS_TASK:
        return f"{Queue.ANALYSIS}/{_get_analysis_priority(task)}/{task['args'][0]}"
    # An inspection needs the analysis worker's networks, and a user is waiting for its result.
    return f"{Queue.ANALYSIS}/{AnalysisPriority.NEW_UPLOAD}/"


@transaction.atomic
def route_legacy_tasks() -> None:
    """Move the tasks that release 0.4.0 queued or prefetched to their queues."""
    for row in OrmQ.objects.filter(key=_LEGACY_KEY).order_by("pk").select_for_update():
        try:
            row.key = build_task_key(SignedPackage.loads(row.payload))
        except BadSignature:
            logger.error("Deleting task %s, which has an invalid signature", row.pk)
            row.delete()
            continue
        row.lock = min(row.lock, timezone.now())
        row.save(update_fields=["key", "lock"])


def _get_analysis_priority(task: Mapping[str, Any]) -> AnalysisPriority:
    recordings = Recording.objects.filter(pk=task["args"][0])
    row = recordings.values_list("assessment", "is_import", "uploaded_at").first()
    if row is None:
        return AnalysisPriority.NEW_UPLOAD
    assessment_id, is_import, uploaded_at = row
    if is_import and not assessment_id:
        return AnalysisPriority.IMPORT
    if assessment_id or task["started"] - uploaded_at > _NEW_UPLOAD_MAX_AGE:
        return AnalysisPriority.REANALYSIS
    return AnalysisPriority.NEW_UPLOAD
