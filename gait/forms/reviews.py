"""The form that signs or amends the review of an assessment."""

from typing import Any, ClassVar, cast

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.errors import ConflictError
from accounts.models import Patient
from gait.models import Assessment, Review
from gait.presenters.gait_types import get_selectable_gait_types
from gait.services.reviews import STALE_RECORDING_MESSAGE


class ReviewForm(forms.ModelForm[Review]):
    gait_type = forms.ChoiceField(label=_("Gait type"), widget=forms.RadioSelect)
    side = forms.ChoiceField(
        label=_("Side"), choices=[("", _("None")), *Patient.Side.choices], required=False
    )
    release = forms.BooleanField(label=_("Release it to the patient"), required=False)
    # The state that the form was rendered for, since a colleague may sign before it is submitted.
    version = forms.IntegerField(widget=forms.HiddenInput)
    amends = forms.BooleanField(widget=forms.HiddenInput, required=False)

    class Meta:
        model = Review
        fields = ("gait_type", "side", "comment", "release", "names_condition")
        labels: ClassVar = {
            "comment": _("Comment for the report"),
            "names_condition": _("Also tell them this type's associated condition"),
        }
        help_texts: ClassVar = {
            "names_condition": "",
            "comment": _("The patient reads this once you release it."),
        }
        widgets: ClassVar = {"comment": forms.Textarea({"rows": 3})}

    def __init__(self, assessment: Assessment, data: Any = None) -> None:
        self._assessment = assessment
        initial = _get_initial_values(assessment)
        super().__init__(data, initial=initial | _get_hidden_values(assessment))
        choices = get_selectable_gait_types(initial.get("gait_type", ""))
        cast(forms.ChoiceField, self.fields["gait_type"]).choices = choices

    def check_version(self) -> None:
        """Raise ConflictError if the form was rendered for another version of the assessment."""
        if self.cleaned_data["version"] != self._assessment.version:
            raise ConflictError(STALE_RECORDING_MESSAGE)

    def copy_for(self, assessment: Assessment) -> ReviewForm:
        """Return a form with the same user input, bound to the current state of `assessment`."""
        submitted = {name: self.data[name] for name in self.data}
        return ReviewForm(assessment, submitted | _get_hidden_values(assessment))


def _get_initial_values(assessment: Assessment) -> dict[str, Any]:
    """Return the values of the recording's latest review, or else the model's prediction."""
    initial: dict[str, Any] = {"release": bool(assessment.recording.released_id)}
    if review := Review.objects.filter(assessment__recording=assessment.recording_id).first():
        return initial | forms.model_to_dict(review)
    prediction = assessment.predicted_gait_type
    if prediction.needs_confirmation:
        # Never preselect a gait type for which the model has no evidence.
        return initial
    side = None if prediction.label == "normal" else prediction.side
    return initial | {"gait_type": prediction.label, "side": side}


def _get_hidden_values(assessment: Assessment) -> dict[str, Any]:
    return {"version": assessment.version, "amends": bool(assessment.signed_review)}
