"""The periodic task of the background cluster. Each step is idempotent and may run late."""

import logging
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone
from django_q.models import Failure, Schedule

from accounts.mail.outbox import deliver_due_mail
from gait.services.inspections import delete_expired_inspections
from gait.services.notifications import send_digests, send_reminders
from gait.services.queue import MAINTENANCE_TASK, requeue_unfinished_recordings
from gait.services.registry import delete_withdrawn_models
from gait.services.uploads import delete_stale_uploads
from gait.tasks.retention import delete_erased_files, delete_expired_videos, delete_orphaned_files

logger = logging.getLogger(__name__)

_FAILURE_RETENTION_PERIOD = timedelta(days=7)


def schedule_maintenance() -> None:
    """Create or update the schedule that queues `run_maintenance` every minute."""
    fields = {
        "name": "routine",
        "func": MAINTENANCE_TASK,
        "schedule_type": Schedule.MINUTES,
        "minutes": 1,
        "cluster": settings.BACKGROUND_CLUSTER,
    }
    Schedule.objects.update_or_create(pk=1, defaults=fields)


def delete_expired_task_failures() -> None:
    """Delete old failed tasks. Their error text aids debugging but may contain patient data."""
    Failure.objects.filter(stopped__lt=timezone.now() - _FAILURE_RETENTION_PERIOD).delete()


def run_maintenance() -> None:
    for step in (
        requeue_unfinished_recordings,
        send_reminders,
        send_digests,
        deliver_due_mail,
        delete_stale_uploads,
        delete_expired_inspections,
        delete_erased_files,
        delete_withdrawn_models,
        delete_expired_videos,
        delete_orphaned_files,
        SessionStore.clear_expired,
        delete_expired_task_failures,
    ):
        try:
            step()
        except Exception:
            # Continue with the other steps: a storage outage must not stop mail delivery.
            logger.exception("Maintenance step %s failed", step.__name__)
