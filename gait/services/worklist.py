"""Query the worklist: the patients with an open alert or an overdue walk request."""

from typing import Any

from django.db.models import (
    Count,
    OuterRef,
    Prefetch,
    Q,
    QuerySet,
    SmallIntegerField,
    Subquery,
    Value,
    Window,
)
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.models import Patient
from gait.models import Alert, AlertReason, Recording
from gait.models.follow_up import OVERDUE_GRACE_PERIOD


def filter_needing_attention(
    patients: QuerySet[Patient], reason: int | None = None
) -> QuerySet[Patient]:
    """Return the `patients` on the worklist, optionally only those with the `AlertReason` `reason`.

    They are ordered by their most urgent reason, and then by the longest wait.
    """
    open_alerts = Alert.objects.filter_open()
    is_overdue = Q(walk_request__due_on__lt=timezone.localdate() - OVERDUE_GRACE_PERIOD)
    if reason is None:
        is_listed = Q(pk__in=open_alerts.values("patient")) | is_overdue
    elif reason == AlertReason.OVERDUE:
        is_listed = is_overdue
    else:
        is_listed = Q(pk__in=open_alerts.filter(reason=reason).values("patient"))
    top_alert = open_alerts.filter(patient=OuterRef("pk")).order_by("reason", "created_at")[:1]
    return (
        patients.filter(is_listed)
        .alias(
            urgency=Coalesce(
                Subquery(top_alert.values("reason")),
                Value(AlertReason.OVERDUE),
                output_field=SmallIntegerField(),
            ),
            waiting_since=Subquery(top_alert.values("created_at")),
        )
        .order_by("urgency", "waiting_since", "walk_request__due_on", "id")
    )


def annotate_for_worklist(patients: QuerySet[Patient]) -> QuerySet[Any]:
    """Add the attributes that a worklist row shows to `patients`.

    `last_walk` is the time of the latest recording. `open_alerts` holds the oldest open alert of
    each reason, with that reason's `open_count`, so its size is bounded however many are open.
    """
    recordings = Recording.objects.exclude_retracted().filter(patient=OuterRef("pk"))
    oldest_alerts = (
        Alert.objects.filter_open()
        .annotate(open_count=Window(Count("pk"), partition_by=("patient", "reason")))
        .order_by("patient_id", "reason", "created_at")
        .distinct("patient_id", "reason")
    )
    return (
        patients.select_related("walk_request")
        .prefetch_related(Prefetch("alerts", oldest_alerts, to_attr="open_alerts"))
        .annotate(last_walk=Subquery(recordings.values("walked_at")[:1]))
    )
