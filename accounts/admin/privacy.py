"""Admin pages for emergency access and erasure. Patients appear only by record number."""

from typing import Any

from django.contrib import admin
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts.admin.base import ListOnlyAdmin
from accounts.models import EmergencyAccess, ErasureRequest


class _RecordNumberAdmin(ListOnlyAdmin):
    """A list with a record number column, which is annotated so that no patient is loaded."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows: QuerySet[Any] = (
            super().get_queryset(request).annotate(record_number=F("patient__record_number"))
        )
        return rows

    @admin.display(description=_("Record number"))
    def get_record_number(self, row: Any) -> str:
        return row.record_number or ""


@admin.register(EmergencyAccess)
class EmergencyAccessAdmin(_RecordNumberAdmin):
    list_display = ("opened_at", "clinician", "get_record_number", "reason", "expires_at")
    list_select_related = ("clinician",)


@admin.register(ErasureRequest)
class ErasureRequestAdmin(_RecordNumberAdmin):
    list_display = ("asked_at", "get_record_number", "render_state", "decided_by", "decided_at")
    list_select_related = ("decided_by",)
    list_filter = ("state",)

    @admin.display(description=_("State"))
    def render_state(self, erasure_request: ErasureRequest) -> str:
        if erasure_request.state == ErasureRequest.State.OPEN:
            return format_html(
                '<a href="{}">{}</a>', erasure_request.get_absolute_url(), _("Review")
            )
        return erasure_request.get_state_display()
