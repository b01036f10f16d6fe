"""The form that requests emergency (break-glass) access to another team's patient."""

from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms.widgets import NativeDateInput
from accounts.models import Patient
from gait.forms.base import PageFormMixin


class EmergencyAccessForm(PageFormMixin, forms.Form):
    """Identifies `cleaned_data["patient"]` by record number and birth date.

    If no patient has both, `attempted_patient_ids` lists those with the number, for the audit.
    """

    title = _("Open a record in an emergency")
    intro = _(
        "For a patient outside your teams. You can read their record for four hours, and change "
        "nothing. Their care team and the admins are told at once."
    )
    submit_label = _("Open the record")

    record_number = forms.CharField(label=_("Record number"), max_length=64)
    birth_date = forms.DateField(label=_("Birth date"), widget=NativeDateInput)
    reason = forms.CharField(
        label=_("Why you need it"),
        min_length=10,
        max_length=500,
        help_text=_("Admins and the patient can read this, so name no diagnosis."),
    )

    attempted_patient_ids: list[UUID]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        patients = Patient.objects.filter(record_number__iexact=data["record_number"])
        data["patient"] = patients.filter(birth_date=data["birth_date"]).first()
        if not data["patient"]:
            self.attempted_patient_ids = list(patients.values_list("pk", flat=True))
            raise forms.ValidationError(_("No record has both this number and this birth date."))
        return data
