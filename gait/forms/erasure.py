"""Forms that request the erasure of a patient's record, and decide that request."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from gait.forms.base import PageFormMixin


class ErasureRequestForm(PageFormMixin, forms.Form):
    title = _("Ask for this record to be erased")
    intro = _(
        "Someone at the clinic reviews it, since the law may require them to keep the record. If "
        "they agree, every video, result and note goes for good, and so does the login. Download "
        "a copy first if you want one."
    )
    submit_label = _("Send the request")


class ErasureDecisionForm(forms.Form):
    """Requires a reason to decline, and the patient's `record_number` to erase."""

    decision = forms.ChoiceField(
        label=_("Decision"),
        choices=[("decline", _("Keep the record")), ("erase", _("Erase it for good"))],
        widget=forms.RadioSelect,
    )
    answer = forms.CharField(
        label=_("To keep it, tell the patient why"), required=False, max_length=500
    )
    number = forms.CharField(label=_("To erase it, type its record number"), required=False)

    def __init__(self, data: Any, record_number: str) -> None:
        super().__init__(data)
        self._record_number = record_number

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("decision") == "decline" and not data.get("answer"):
            self.add_error("answer", _("Give a reason."))
        if data.get("decision") == "erase" and data.get("number") != self._record_number:
            self.add_error("number", _("This is not its record number."))
        return data
