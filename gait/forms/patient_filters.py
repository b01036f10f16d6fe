"""The search form of the patient list and the worklist."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import Patient, User
from accounts.permissions import search_patients
from gait.models import AlertReason
from gait.services.worklist import filter_needing_attention


class PatientFilterForm(forms.Form):
    q = forms.CharField(
        label=_("Name or record number"), required=False, max_length=200, widget=forms.SearchInput
    )
    reason = forms.TypedChoiceField(
        label=_("Reason"),
        required=False,
        coerce=int,
        empty_value=None,
        choices=[("", _("Any")), *AlertReason.choices],
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        teams = user.care_teams.all()
        if len(teams) > 1:
            self.fields["team"] = forms.ModelChoiceField(
                teams, label=_("Care team"), required=False, empty_label=_("All mine")
            )

    def filter_patients(
        self, patients: QuerySet[Patient], *, only_needing_attention: bool
    ) -> QuerySet[Patient]:
        """Apply the valid filters to `patients`, and ignore the invalid ones."""
        self.is_valid()
        filters = self.cleaned_data
        patients = search_patients(patients, filters.get("q", ""))
        if team := filters.get("team"):
            patients = patients.filter(care_team=team)
        if only_needing_attention or filters.get("reason"):
            return filter_needing_attention(patients, filters.get("reason"))
        return patients
