"""Base classes for the admin pages."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.errors import ConflictError
from accounts.models import AuditAction, MembershipRequest, TeamEvent
from accounts.permissions import get_active_members, require_user
from accounts.services import audit
from accounts.services.user_locks import lock_staff


class AuditedAdmin(admin.ModelAdmin[Any]):
    """Also write each change to the audit trail, because the admin site's own log is mutable."""

    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        self.record_audit_events(request, [obj], "added")
        return super().log_addition(request, obj, message)

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        fields = [name for entry in message for name in entry["changed"]["fields"]]
        if fields:
            self.record_audit_events(request, [obj], f"changed {', '.join(fields).lower()}")
        return super().log_change(request, obj, message)

    def log_deletions(self, request: HttpRequest, queryset: QuerySet[Any]) -> Any:
        self.record_audit_events(request, queryset, "deleted")
        return super().log_deletions(request, queryset)

    def record_audit_events(self, request: HttpRequest, rows: Any, change_description: str) -> None:
        for row in rows:
            description = f"{self.opts.verbose_name}: {change_description}"
            audit.record_event(
                request, AuditAction.CHANGE, object_id=row.pk, description=description
            )


class StaffLockingAdmin(AuditedAdmin):
    """Load, validate and save each POST under `lock_staff`, so that none acts on stale rows."""

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return _call_with_staff_lock(super().changeform_view, request, *args, **kwargs)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return _call_with_staff_lock(super().changelist_view, request, *args, **kwargs)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return _call_with_staff_lock(super().delete_view, request, *args, **kwargs)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Let deletion cascade to the team models, whose own admin pages are read-only."""
        rows, counts, missing_permissions, protected = super().get_deleted_objects(objs, request)
        cascaded_model_names = {
            str(model._meta.verbose_name) for model in (MembershipRequest, TeamEvent)
        }
        return rows, counts, set(map(str, missing_permissions)) - cascaded_model_names, protected

    def warn_about_pending_members(
        self, request: HttpRequest, pending_requests: QuerySet[MembershipRequest]
    ) -> None:
        for membership_request in pending_requests:
            if get_active_members(membership_request.team).exists():
                message = _(
                    "%(email)s has no access to %(team)s until one of its clinicians approves."
                )
            else:
                message = _(
                    "%(email)s has no access to %(team)s yet, and it has no active clinician to "
                    "approve them. See Pending team members."
                )
            values = {"email": membership_request.clinician.email, "team": membership_request.team}
            messages.warning(request, message % values)


class ListOnlyAdmin(AuditedAdmin):
    """A read-only list without detail pages, which could expose a patient's data."""

    list_display_links = None

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Allow only `list_filter` lookups. Others in the URL could probe undisplayed fields."""
        return lookup.partition("__")[0] in self.list_filter

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is None and super().has_view_permission(request)


def _call_with_staff_lock(
    view: Callable[..., HttpResponse], request: HttpRequest, *args: Any, **kwargs: Any
) -> HttpResponse:
    if request.method != "POST":
        return view(request, *args, **kwargs)
    try:
        with transaction.atomic():
            lock_staff(require_user(request))
            return view(request, *args, **kwargs)
    except ConflictError as error:
        messages.error(request, str(error))
        return redirect(request.get_full_path())
