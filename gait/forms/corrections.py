"""Forms that exclude, retract or correct a recording."""

from functools import partial
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.forms.conflicts import SnapshotForm
from accounts.forms.widgets import NativeDateInput
from accounts.models import Patient, User
from accounts.permissions import get_editable_patients
from accounts.services.snapshots import get_changes
from gait.forms.base import PageFormMixin
from gait.forms.uploads import CONDITION_LABELS
from gait.models import Recording
from gait.models.conditions import CONDITION_CHOICES
from gait.models.validators import validate_recording_date
from gait.services.correction_rules import can_correct_height
from gait.services.corrections import get_correctable_values, get_corrected_recording
from ml.core.limits import HEIGHT_RANGE_CM


class ExclusionForm(PageFormMixin, forms.Form):
    title = _("Leave this walk out of the trends")
    intro = _("It stays in the record, and you can put it back.")
    submit_label = _("Leave it out")

    reason = forms.CharField(label=_("Why"), max_length=255)


class RetractionForm(PageFormMixin, forms.Form):
    """Once the form is valid, `correct_patient` is the patient to refile it under, if any."""

    title = _("Retract a walk filed under the wrong patient")
    intro = _(
        "This patient will no longer see it, it leaves their trends and exports, and reports that "
        "show it stop opening. You can undo it on the walk's page."
    )
    submit_label = _("Retract")

    reason = forms.CharField(label=_("Why"), max_length=255)
    owner = forms.CharField(
        label=_("The right patient's record number"),
        required=False,
        help_text=_("If you know it, the video is filed there and analysed again."),
    )
    born = forms.DateField(
        label=_("Their birth date"),
        required=False,
        widget=NativeDateInput,
        help_text=_("So that a slip in the number does not show the video to someone else."),
    )
    copies_self_reports = forms.BooleanField(
        label=_("The reported fall or sudden decline is also the right patient's"),
        required=False,
        help_text=_("Either way, its alert stays in this record until you close it."),
    )

    def __init__(self, data: Any, user: User, recording: Recording) -> None:
        super().__init__(data)
        self._editable_patients = get_editable_patients(user)
        self.correct_patient: Patient | None = None
        if not (recording.fell or recording.suddenly_worse):
            del self.fields["copies_self_reports"]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        record_number = data.get("owner")
        birth_date = data.get("born")
        if self.errors or not (record_number or birth_date or data.get("copies_self_reports")):
            return data
        if not (record_number and birth_date):
            raise forms.ValidationError(
                _("Give both the record number and the birth date, or leave both empty.")
            )
        self.correct_patient = self._editable_patients.filter(
            record_number__iexact=record_number, birth_date=birth_date
        ).first()
        if not self.correct_patient:
            raise forms.ValidationError(_("None of your patients has this number and birth date."))
        return data


class CorrectionForm(PageFormMixin, SnapshotForm, forms.Form):
    title = _("Correct and analyse again")
    intro = _(
        "This makes a new version, with the current model and an adult's height as it is in their "
        "details. Earlier versions stay as they are."
    )
    submit_label = _("Analyse again")

    walked_on = forms.DateField(label=_("Day of the walk"), widget=NativeDateInput)
    height_cm = forms.FloatField(
        label=_("Height on that day, in cm"),
        required=False,
        help_text=_("Unless you change it, a child's height comes from those recorded by date."),
        min_value=HEIGHT_RANGE_CM[0],
        max_value=HEIGHT_RANGE_CM[1],
    )

    def __init__(self, data: Any, recording: Recording) -> None:
        self._stored_values = get_correctable_values(recording)
        # Offer the pending corrections again if their re-analysis failed.
        initial = get_correctable_values(get_corrected_recording(recording))
        if recording.is_undated and recording.filmed_at and not initial["walked_on"]:
            initial["walked_on"] = timezone.localdate(recording.filmed_at)
        super().__init__(data, initial=initial)
        self.set_snapshot(self._stored_values)
        for name, label in CONDITION_LABELS.items():
            # Optional, because a clinician may not know an earlier recording's conditions.
            choices = [("", _("Not known")), *CONDITION_CHOICES[name].choices]
            self.fields[name] = forms.ChoiceField(label=label, required=False, choices=choices)
        if not can_correct_height(recording.patient, initial["walked_on"]):
            del self.fields["height_cm"]
        self.fields["walked_on"].validators.append(
            partial(validate_recording_date, recording.patient)
        )

    def get_corrections(self) -> dict[str, Any]:
        """Return the cleaned values that differ from the recording's stored values."""
        return get_changes(self.cleaned_data, self._stored_values)
