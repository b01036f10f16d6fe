"""Forms for a patient's walk request, carers and care team."""

from datetime import date
from typing import Any, ClassVar

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.forms.conflicts import SnapshotForm
from accounts.forms.patients import CarerForm
from accounts.forms.widgets import NativeDateInput
from accounts.models import CareTeam, Patient
from gait.forms.base import PageFormMixin
from gait.models import WalkRequest
from gait.services.patient_record import get_staffed_teams
from gait.services.walk_requests import WALK_REQUEST_FIELDS, get_walk_request_values

_MAX_DUE_DATE_OFFSET_DAYS = 731


class WalkRequestForm(PageFormMixin, SnapshotForm, forms.ModelForm[WalkRequest]):
    title = _("Ask for a recording")
    intro = _(
        "A patient who is cleared to film at home is reminded on the day, and three and seven "
        "days later. After three days the recording shows as overdue on your worklist."
    )

    class Meta:
        model = WalkRequest
        fields = WALK_REQUEST_FIELDS
        widgets: ClassVar = {"due_on": NativeDateInput}

    def __init__(self, data: Any, patient: Patient) -> None:
        stored_values = get_walk_request_values(patient)
        super().__init__(data, initial=stored_values if stored_values["due_on"] else None)
        self.set_snapshot(stored_values)

    def clean_due_on(self) -> date:
        due_on: date = self.cleaned_data["due_on"]
        if abs((due_on - timezone.localdate()).days) > _MAX_DUE_DATE_OFFSET_DAYS:
            raise forms.ValidationError(_("Choose a day within two years."))
        return due_on


class AddCarerForm(PageFormMixin, CarerForm):
    title = _("Add a carer")
    intro = _("A carer has their own login, and can film and read results for the patient.")
    submit_label = _("Invite")


class PatientTransferForm(PageFormMixin, SnapshotForm, forms.Form):
    title = _("Hand over to another team")
    intro = _("The whole record moves. Unless you are on that team too, you will no longer see it.")
    submit_label = _("Hand over")

    team = forms.ModelChoiceField(CareTeam.objects.none(), label=_("Care team"))
    note = forms.CharField(
        label=_("What they should know"),
        required=False,
        max_length=3000,
        widget=forms.Textarea({"rows": 4}),
    )

    def __init__(self, data: Any, patient: Patient) -> None:
        super().__init__(data)
        other_teams = get_staffed_teams().exclude(pk=patient.care_team_id)
        self.fields["team"].queryset = other_teams  # type: ignore[attr-defined]
        self.set_snapshot({"care_team": patient.care_team_id})
