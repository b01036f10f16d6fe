"""The admin page for mail that could not be delivered."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.admin.base import ListOnlyAdmin
from accounts.mail.outbox import retry_mail
from accounts.models import FailedMail, Mail


@admin.register(FailedMail)
class FailedMailAdmin(ListOnlyAdmin):
    actions = ("retry_selected",)
    list_display = ("recipient", "created_at", "attempts", "error", "due_at")
    list_select_related = ("user",)
    ordering = ("-created_at",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Mail]:
        return super().get_queryset(request).exclude(error="")

    @admin.action(description=_("Try again"))
    def retry_selected(self, request: HttpRequest, mails: QuerySet[Mail]) -> None:
        retry_mail(mails)
        messages.success(request, _("They will be tried again within a minute or two."))
