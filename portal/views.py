"""The health check, and the template context that every page shares."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.db.models import Min
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.http import require_safe
from django_q.models import OrmQ

from accounts.models import User
from accounts.permissions import get_active_emergency_accesses
from gait.storage import get_storage

_MAX_QUEUE_AGE_S = 15 * 60


@login_not_required
@require_safe
def check_health(request: HttpRequest) -> JsonResponse:
    """Return 503 if the database or the storage is down.

    A backlog is reported as "behind" with 200, because a 503 would make a load balancer drop
    working web servers.
    """
    try:
        queue_age_s = _get_queue_age_s()
    except DatabaseError:
        queue_age_s = None
    checks = {"database": queue_age_s is not None, "storage": get_storage().is_ready()}
    is_up = all(checks.values())
    if not is_up:
        status = "down"
    elif (queue_age_s or 0) > _MAX_QUEUE_AGE_S:
        status = "behind"
    else:
        status = "ok"
    body = {"status": status, **checks, "queue_age_s": queue_age_s}
    return JsonResponse(body, status=200 if is_up else 503)


def _get_queue_age_s() -> int:
    """Return the longest wait of an available task, whose `lock` is when it became available."""
    now = timezone.now()
    oldest = OrmQ.objects.filter(lock__lte=now).aggregate(at=Min("lock"))["at"]
    return int((now - (oldest or now)).total_seconds())


def get_site_context(request: HttpRequest) -> dict[str, object]:
    context: dict[str, object] = {"demo": settings.DEMO, "clinic_phone": settings.CLINIC_PHONE}
    user = getattr(request, "user", None)
    if isinstance(user, User) and user.is_clinician:
        accesses = get_active_emergency_accesses(user)
        context["read_only_patient_ids"] = accesses.values_list("patient", flat=True)
    return context
