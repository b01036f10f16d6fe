"""The form that answers a recording's clarification question."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from ml.subjects.clarification import THUMBNAIL_SIZE_PX

# By slow-motion factor: the video's duration divided by the real duration.
_SPEED_LABELS = {
    1: _("At ordinary speed: this is how the walk really was"),
    2: _("In slow motion, at half speed"),
    4: _("In slow motion, at a quarter of the speed (120 frames a second)"),
    8: _("In slow motion, at an eighth of the speed (240 frames a second)"),
    0.667: _("Sped up, to one and a half times the speed"),
    0.5: _("Sped up, to twice the speed"),
}


class ClarificationForm(forms.Form):
    """Asks which tracked person is the patient, or at which speed the video plays."""

    def __init__(self, question: dict[str, Any], data: Any = None) -> None:
        super().__init__(data)
        self.thumbnail_size_px = THUMBNAIL_SIZE_PX
        # The candidates' thumbnails are one horizontal sprite sheet.
        self.candidates = [
            candidate | {"offset_px": index * THUMBNAIL_SIZE_PX}
            for index, candidate in enumerate(question["candidates"])
        ]
        self.speed_choices = [
            (str(choice), _SPEED_LABELS.get(choice)) for choice in question["choices"]
        ]
        self.fields[question["asks"]] = forms.TypedChoiceField(
            choices=[(str(choice), str(choice)) for choice in question["choices"]],
            coerce=int if self.candidates else float,
        )
