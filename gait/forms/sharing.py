"""Forms that send a link to a report by email."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms.conflicts import SnapshotForm
from accounts.models import Patient
from gait.forms.base import PageFormMixin
from gait.models import Recording
from gait.presenters.progress import HEADLINE_MEASURE_KEYS
from gait.services.sharing import get_report_state
from gait.trends.history import RecordingHistory


class ShareReportForm(PageFormMixin, SnapshotForm, forms.Form):
    title = _("Send the report")
    intro = _(
        "The mail holds only a link. Anyone who has it can read the report as it is now, until it "
        "expires or you revoke it."
    )
    submit_label = _("Send the link")

    address = forms.EmailField(label=_("Email address"), max_length=254)
    reader = forms.ChoiceField(
        label=_("Who it is for"),
        widget=forms.RadioSelect,
        choices=[
            ("professional", _("A health professional: with the diagnosis and your reviews")),
            ("household", _("The patient or their family: only what you have released")),
        ],
    )
    days = forms.IntegerField(
        label=_("Days that the link works"), min_value=1, max_value=30, initial=7
    )


class ShareProgressReportForm(ShareReportForm):
    """Also asks for the series to report on, if `patient` has more than one."""

    def __init__(self, data: Any, patient: Patient) -> None:
        super().__init__(data)
        series_keys = RecordingHistory(patient, HEADLINE_MEASURE_KEYS).series_keys
        if len(series_keys) > 1:
            self.fields["like"] = forms.ChoiceField(
                label=_("The walks whose change it shows"),
                choices=[(series_key.slug, str(series_key)) for series_key in series_keys],
                widget=forms.RadioSelect,
            )


class ShareAssessmentReportForm(ShareReportForm):
    """Its snapshot identifies the version of `recording` that the sender saw."""

    def __init__(self, data: Any, recording: Recording) -> None:
        super().__init__(data)
        self.set_snapshot(get_report_state(recording))
