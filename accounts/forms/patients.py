"""Forms for a patient's details and carers."""

from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.errors import EMAIL_IN_USE_MESSAGE
from accounts.forms.conflicts import SnapshotForm
from accounts.forms.widgets import NativeDateInput
from accounts.models import Patient, Role, User, UserManager
from accounts.permissions import HOUSEHOLD_ROLES
from accounts.services.heights import ADULT_AGE_YEARS
from accounts.services.patients import DETAIL_FIELDS, get_details


def configure_care_team_field(form: forms.BaseForm, clinician: User) -> None:
    """Give `form` a `care_team` field if `clinician` has several teams, and else remove it."""
    teams = clinician.care_teams.all()
    if len(teams) > 1:
        form.fields["care_team"] = forms.ModelChoiceField(teams, label=_("Care team"))
    else:
        form.fields.pop("care_team", None)


class PatientForm(SnapshotForm, forms.ModelForm[Patient]):
    email = forms.EmailField(
        label=_("Email address"),
        required=False,
        max_length=254,
        help_text=_("The invitation goes here. Leave it empty if the patient needs no login."),
    )

    class Meta:
        model = Patient
        fields = DETAIL_FIELDS
        widgets: ClassVar = {"birth_date": NativeDateInput}

    def __init__(self, *args: Any, clinician: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.user:
            self.initial["email"] = self.instance.user.email
        configure_care_team_field(self, clinician)
        if not self.instance._state.adding:
            self.set_snapshot(get_details(self.instance))
            if self.instance.height_cm and self.instance.age < ADULT_AGE_YEARS:
                self._add_remeasured_field()

    def _add_remeasured_field(self) -> None:
        """Add a checkbox after the height, to record an unchanged height as measured today."""
        self.fields["is_height_remeasured"] = forms.BooleanField(
            label=_("Measured again today, and unchanged"), required=False
        )
        preceding_fields = DETAIL_FIELDS[: DETAIL_FIELDS.index("height_cm") + 1]
        self.order_fields([*preceding_fields, "is_height_remeasured"])

    def clean_email(self) -> str:
        email = UserManager.normalize_email(self.cleaned_data["email"])
        conflicting_users = User.objects.filter(email=email).exclude(role=Role.CARER)
        if email != self.initial.get("email") and conflicting_users.exists():
            raise forms.ValidationError(EMAIL_IN_USE_MESSAGE)
        return email


class CarerForm(forms.Form):
    name = forms.CharField(label=_("Carer's name"), max_length=200)
    email = forms.EmailField(
        label=_("Carer's email address"),
        max_length=254,
        help_text=_("They will see all that the patient sees, so ask the patient first."),
    )

    def clean_email(self) -> str:
        email = UserManager.normalize_email(self.cleaned_data["email"])
        if User.objects.filter(email=email).exclude(role__in=HOUSEHOLD_ROLES).exists():
            raise forms.ValidationError(_("This is a staff address. Use their private one."))
        return email
