"""Forms for the entries of a patient's record: notes, goals, milestones and timed tests."""

from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.forms.widgets import NativeDateInput
from accounts.models import Patient
from gait.forms.base import PageFormMixin
from gait.models import ClinicTest, Goal, Milestone, Note
from gait.presenters.changes import get_measure_name
from ml.measures.labels import METRIC_QUANTITIES


def _get_measure_choices() -> list[tuple[str, str]]:
    return [
        (quantity.key, f"{get_measure_name(quantity)} ({gettext(quantity.unit)})")
        for quantity in METRIC_QUANTITIES
    ]


class EntryForm(PageFormMixin, forms.ModelForm[Any]):
    """Sets the entry's patient before validation, which checks dates against the birth date."""

    def __init__(self, data: Any, patient: Patient) -> None:
        super().__init__(data)
        self.instance.patient = patient


class NoteForm(EntryForm):
    title = _("Add a note")
    intro = _("Only the care team sees notes.")

    class Meta:
        model = Note
        fields = ("text",)
        widgets: ClassVar = {"text": forms.Textarea({"rows": 3})}


class GoalForm(EntryForm):
    title = _("Set a goal")
    intro = _("It replaces any earlier goal for the same measure.")

    measure = forms.ChoiceField(label=_("Measure"), choices=_get_measure_choices)

    class Meta:
        model = Goal
        fields = ("measure", "target", "by", "words")
        widgets: ClassVar = {"by": NativeDateInput}


class MilestoneForm(EntryForm):
    title = _("Add an event")
    intro = _("It is marked on the charts. The patient does not see it.")

    class Meta:
        model = Milestone
        fields = ("kind", "day", "text")
        widgets: ClassVar = {"day": NativeDateInput}


class ClinicTestForm(EntryForm):
    title = _("Add a timed test")

    class Meta:
        model = ClinicTest
        fields = ("kind", "day", "seconds", "aid", "pace")
        widgets: ClassVar = {"day": NativeDateInput}
