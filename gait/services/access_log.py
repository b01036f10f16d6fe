"""Summarize the audit trail as the list of who opened a patient's record."""

from typing import Any

from django.db.models import Max, QuerySet
from django.db.models.functions import TruncDate

from accounts.models import AuditAction, AuditEvent, Patient, User

_ACCESS_ACTIONS = (
    AuditAction.READ,
    AuditAction.DOWNLOAD,
    AuditAction.CHANGE,
    AuditAction.EMERGENCY,
)


def get_access_log(patient: Patient, viewer: User) -> QuerySet[AuditEvent, Any]:
    """Return one row per actor and day, newest first, without a patient `viewer`'s own rows.

    Each row has the keys `actor`, `role`, `staff_email`, `day` and `last_accessed_at`.
    """
    events = AuditEvent.objects.filter(patients__contains=[patient.pk], action__in=_ACCESS_ACTIONS)
    if viewer == patient.user:
        events = events.exclude(actor=viewer.pk)
    return (
        events.exclude(ip=None)
        .values("actor", "role", "staff_email", day=TruncDate("at"))
        .annotate(last_accessed_at=Max("at"))
        .order_by("-last_accessed_at")
    )
