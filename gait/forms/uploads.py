"""Forms for a new recording and for a batch of imported videos."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import Patient
from gait.models import Conditions
from gait.models.conditions import CONDITION_CHOICES
from gait.models.validators import validate_upload_size

CONDITION_LABELS = {
    "aid": _("Walking aid"),
    "footwear": _("Brace and shoes"),
    "help": _("Help given"),
    "pace": _("Pace"),
    "medication": _("Medication"),
}
_PREFILLED_CONDITIONS = ("aid", "footwear", "help", "pace")
_SELF_REPORT_LABELS = {
    "fell": _("Any falls since the last video?"),
    "suddenly_worse": _("Has the walking suddenly got worse?"),
}


class RecordingUploadForm(forms.Form):
    """A video, its conditions and the self-reports. `video` is set once the form is valid."""

    def __init__(self, data: Any, files: Any, patient: Patient) -> None:
        recordings = patient.recordings.exclude_retracted().filter(is_import=False).exclude(aid="")
        previous = recordings.order_by("-uploaded_at").values(*_PREFILLED_CONDITIONS).first() or {}
        super().__init__(data, files, initial=previous)
        is_complete = previous and all(previous.values())
        self.previous_conditions = Conditions.from_dict(previous) if is_complete else None
        for name, label in CONDITION_LABELS.items():
            self.fields[name] = forms.ChoiceField(
                label=label, choices=CONDITION_CHOICES[name].choices, widget=forms.RadioSelect
            )
        for name, label in _SELF_REPORT_LABELS.items():
            self.fields[name] = forms.TypedChoiceField(
                label=label,
                choices=[("false", _("No")), ("true", _("Yes"))],
                coerce=lambda value: value == "true",
                widget=forms.RadioSelect,
            )

    @property
    def prefilled_fields(self) -> list[forms.BoundField]:
        """The fields whose initial values come from the previous recording."""
        return [self[name] for name in _PREFILLED_CONDITIONS]

    def clean(self) -> dict[str, Any]:
        video = self.files.get("video") or self.files.get("camera")
        if not video:
            raise forms.ValidationError(_("Record or choose a video first."))
        validate_upload_size(video)
        self.video = video
        return self.cleaned_data


class ImportConditionsForm(forms.Form):
    """The conditions of imported videos. It is never bound: `import.js` sends them to the API.

    The initial values are the latest recording's, with whose series the imports are compared.
    """

    def __init__(self, patient: Patient) -> None:
        recordings = patient.recordings.exclude_retracted().exclude(aid="")
        latest = recordings.order_by("is_import", "-walked_at").values(*CONDITION_LABELS).first()
        super().__init__(initial=latest)
        for name, label in CONDITION_LABELS.items():
            # `import.js` sends "unknown" as an empty string.
            choices = [
                ("", _("Choose")),
                *CONDITION_CHOICES[name].choices,
                ("unknown", _("Not known")),
            ]
            self.fields[name] = forms.ChoiceField(label=label, choices=choices)
