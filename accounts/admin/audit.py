"""The admin page that searches the audit trail. Patients appear only by ID."""

from contextlib import suppress
from datetime import datetime, time
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.timezone import make_aware
from django.utils.translation import gettext_lazy as _

from accounts.admin.base import ListOnlyAdmin
from accounts.forms.widgets import NativeDateInput
from accounts.models import AuditAction, AuditEvent, Patient, User

_PAGE_SIZE = 100


class AuditSearchForm(forms.Form):
    patient = forms.CharField(label=_("Record number or patient id"), required=False)
    who = forms.EmailField(label=_("Email address of who did it"), required=False)
    action = forms.ChoiceField(
        label=_("Action"), choices=[("", _("Any")), *AuditAction.choices], required=False
    )
    since = forms.DateField(label=_("From"), required=False, widget=NativeDateInput)
    until = forms.DateField(label=_("To"), required=False, widget=NativeDateInput)
    before = forms.IntegerField(required=False, min_value=0, max_value=2**62)

    def get_events(self) -> QuerySet[AuditEvent]:
        """Return the events that match every filled field. `before` is an event ID, for paging."""
        if not self.is_valid():
            return AuditEvent.objects.none()
        criteria = self.cleaned_data
        events = AuditEvent.objects.all()
        if criteria["patient"]:
            events = events.filter(patients__overlap=_find_patient_ids(criteria["patient"]))
        if email := criteria["who"].lower():
            user = User.objects.filter(email=email).first()
            events = events.filter(Q(actor=user.pk) if user else Q(staff_email=email))
        if criteria["action"]:
            events = events.filter(action=criteria["action"])
        # Unlike a `__date` lookup, a comparison with a datetime can use the index on `at`.
        if criteria["since"]:
            events = events.filter(
                at__gte=make_aware(datetime.combine(criteria["since"], time.min))
            )
        if criteria["until"]:
            events = events.filter(
                at__lte=make_aware(datetime.combine(criteria["until"], time.max))
            )
        if criteria["before"]:
            events = events.filter(id__lt=criteria["before"])
        return events


@admin.register(AuditEvent)
class AuditEventAdmin(ListOnlyAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Render one page of events. Searches use POST, to keep record numbers out of URLs."""
        form = AuditSearchForm(request.POST)
        events = list(form.get_events()[: _PAGE_SIZE + 1])
        context = self.admin_site.each_context(request) | {
            "title": _("Audit trail"),
            "form": form,
            "events": events[:_PAGE_SIZE],
            "next_page_cursor": events[_PAGE_SIZE - 1].pk if len(events) > _PAGE_SIZE else None,
        }
        return render(request, "accounts/audit_trail.html", context)


def _find_patient_ids(identifier: str) -> list[UUID]:
    """Return the IDs that `identifier` denotes, as a record number or as a patient ID."""
    patients = Patient.objects.filter(record_number__iexact=identifier)
    patient_ids = list(patients.values_list("pk", flat=True))
    with suppress(ValueError):
        patient_ids.append(UUID(identifier))
    return patient_ids
