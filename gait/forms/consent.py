"""The form that records a patient's consent for each purpose."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms.conflicts import SnapshotForm
from accounts.models import Consent, Patient, User
from accounts.services.consent import can_give_consent, get_consents
from gait.forms.base import PageFormMixin


class ConsentForm(PageFormMixin, SnapshotForm, forms.Form):
    title = _("Consent")
    intro = _(
        "Each answer is the patient's own, and can be changed at any time. Without the first, no "
        "new videos can be added. Saying no to the second changes nothing about their care."
    )

    def __init__(self, data: Any, patient: Patient, user: User) -> None:
        consents = get_consents(patient)
        super().__init__(data, initial=consents)
        self.set_snapshot(consents)
        for purpose, label in Consent.Purpose.choices:
            field = forms.TypedChoiceField(
                label=label,
                choices=[(True, _("Yes")), (False, _("No"))],
                coerce=lambda value: value == "True",
                widget=forms.RadioSelect,
            )
            if not can_give_consent(user, patient, purpose):
                # This only hides the option; `record_consent` enforces the rule.
                field.widget.choices = [(False, _("No"))]
                field.help_text = _("Only the patient or the clinic can change this.")
            self.fields[purpose] = field
