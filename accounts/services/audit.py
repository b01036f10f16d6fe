"""Write the audit trail.

Every patient that is loaded or saved is tracked through signals, so no view has to report them.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from uuid import UUID

from allauth.core.internal.httpkit import get_client_ip
from django.http import HttpRequest

from accounts.models import AuditAction, AuditEvent, User
from accounts.permissions import HOUSEHOLD_ROLES

_MAX_DESCRIPTION_LENGTH = 100
_accessed_patient_ids = ContextVar[set[UUID] | None]("accessed_patient_ids", default=None)


@contextmanager
def track_accessed_patients() -> Iterator[set[UUID]]:
    """Yield a set that collects the ID of each patient accessed inside the block."""
    accessed_ids = set[UUID]()
    token = _accessed_patient_ids.set(accessed_ids)
    try:
        yield accessed_ids
    finally:
        _accessed_patient_ids.reset(token)


def mark_patients_accessed(*patient_ids: UUID) -> None:
    """Add `patient_ids` to the set of the enclosing `track_accessed_patients`, if any."""
    if (accessed_ids := _accessed_patient_ids.get()) is not None:
        accessed_ids.update(patient_ids)


def record_event(
    request: HttpRequest,
    action: AuditAction,
    patient_ids: Collection[UUID] = (),
    *,
    user: object = None,
    object_id: UUID | None = None,
    description: str = "",
) -> None:
    """Append an audit event for `request`.

    `user` defaults to the request's user, and `description` to its method and view name.
    Only staff email addresses are stored, because the audit trail outlives erasure.
    """
    user = user or getattr(request, "user", None)
    view_name = request.resolver_match.view_name if request.resolver_match else ""
    actor_fields: dict[str, object] = {}
    if isinstance(user, User):
        email = "" if user.role in HOUSEHOLD_ROLES else user.email
        actor_fields = {"actor": user.pk, "role": user.role, "staff_email": email}
    AuditEvent.objects.create(
        action=action,
        ip=get_client_ip(request),
        what=(description or f"{request.method} {view_name}")[:_MAX_DESCRIPTION_LENGTH],
        about=object_id,
        patients=sorted(patient_ids),
        **actor_fields,
    )
