"""Admin pages for failed analyses, custom gait types and the model registry."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from accounts.admin.base import AuditedAdmin, ListOnlyAdmin
from gait.models import FAILURE_REASON_CODE, ClinicType, FailedAnalysis, Recording, TrainedModel
from gait.services.corrections import retry_failed_recordings


@admin.register(FailedAnalysis)
class FailedAnalysisAdmin(ListOnlyAdmin):
    """List failed analyses. The worker's log has each traceback, under the recording's ID."""

    list_display = ("id", "uploaded_at", "attempts")
    actions = ("retry",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Recording]:
        return (
            super().get_queryset(request).filter(reason_code=FAILURE_REASON_CODE, retracted_at=None)
        )

    @admin.action(description=_("Try again"))
    def retry(self, request: HttpRequest, recordings: QuerySet[Recording]) -> None:
        self.record_audit_events(request, recordings, "tried again")
        if retried_count := retry_failed_recordings(recordings=recordings):
            messages.success(request, _("Waiting for a worker again: %d.") % retried_count)
        else:
            messages.warning(request, _("None of them has failed any more."))


@admin.register(ClinicType)
class ClinicTypeAdmin(AuditedAdmin):
    """Signed reviews refer to gait types, so one can be retired but not renamed or deleted."""

    list_display = ("name", "code", "is_offered")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return ("name", "code") if obj else ()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(TrainedModel)
class TrainedModelAdmin(ListOnlyAdmin):
    """Link the admin index to the registry's own page."""

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("gait:model_list")
