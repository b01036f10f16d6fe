"""Summarize a recording for a row of a recording list."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from accounts.models import User
from gait.models import Recording
from gait.presenters.changes import PATIENT_MEASURE_TEXTS
from gait.presenters.gait_types import GaitTypeDescription, describe_gait_type
from gait.presenters.measure_tables import get_readings
from ml.measures.labels import Reading


@dataclass(frozen=True)
class RecordingRow:
    recording: Recording
    headline_readings: list[tuple[StrOrPromise, Reading]]
    """Each reading with its measure's name, in the viewer's vocabulary."""
    gait_type: GaitTypeDescription | None
    """The model's prediction, which only a clinician sees."""


def build_recording_row(recording: Recording, viewer: User) -> RecordingRow:
    assessment = recording.assessment
    if not assessment:
        return RecordingRow(recording, [], None)
    gait_type = describe_gait_type(assessment.predicted_gait_type) if viewer.is_clinician else None
    headline_readings = [
        (_(reading.name) if viewer.is_clinician else PATIENT_MEASURE_TEXTS[reading.key][0], reading)
        for reading in get_readings(assessment, PATIENT_MEASURE_TEXTS)
    ]
    return RecordingRow(recording, headline_readings, gait_type)
