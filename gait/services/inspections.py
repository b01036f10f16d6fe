"""Create, update and expire advanced mode's inspections. `gait.tasks.inspection` runs them."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django_q.tasks import async_task

from accounts.models import User
from gait.models import Assessment, Inspection, TrainedModel
from gait.services.locking import lock_editable_recording
from gait.services.queue import INSPECTION_TASK

_RETENTION_PERIOD = timedelta(days=1)
_MAX_INSPECTIONS_PER_USER = 20


@transaction.atomic
def start_inspection(
    *, user: User, picture: bytes, model: TrainedModel | None, assessment: Assessment | None = None
) -> Inspection:
    """Queue an inspection of the encoded energy image `picture`, evicting `user`'s oldest.

    `model` is None for the pretrained model. `assessment` is the image's source, if any.
    """
    if assessment:
        lock_editable_recording(assessment.recording, user)
    user_inspections = Inspection.objects.filter(user=user).only("pk")
    evicted = user_inspections.order_by("-asked_at")[_MAX_INSPECTIONS_PER_USER - 1 :]
    user_inspections.filter(pk__in=evicted).delete()
    inspection = Inspection.objects.create(
        user=user, picture=picture, model=model, assessment=assessment
    )
    _enqueue_inspection(inspection)
    return inspection


@transaction.atomic
def update_inspection(*, inspection: Inspection, **fields: Any) -> None:
    """Store `fields`, such as `model`, `label` and `layer`, and queue `inspection` again."""
    Inspection.objects.filter(pk=inspection.pk).update(
        **fields, is_waiting=True, problem="", asked_at=timezone.now()
    )
    _enqueue_inspection(inspection)


def delete_expired_inspections() -> None:
    Inspection.objects.filter(asked_at__lt=timezone.now() - _RETENTION_PERIOD).only("pk").delete()


def requeue_inspections() -> None:
    """Queue a task for each inspection that has no result yet."""
    for inspection in Inspection.objects.filter(is_waiting=True).only("pk"):
        _enqueue_inspection(inspection)


def _enqueue_inspection(inspection: Inspection) -> None:
    async_task(INSPECTION_TASK, inspection.pk)
