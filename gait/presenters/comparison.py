"""The table that compares two assessments measure by measure."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from gait.models import Assessment
from gait.presenters.changes import Badge, build_change_badge, get_measure_name
from gait.presenters.measure_tables import get_readings
from gait.trends.change import MinimalDetectableChange, classify_change
from gait.trends.history import get_series_key
from ml.measures.labels import Quantity, Reading, get_quantities
from ml.measures.repeatability import get_minimal_detectable_changes


@dataclass(frozen=True)
class ComparisonRow:
    name: str
    unit: str
    readings: tuple[Reading | None, Reading | None]
    difference: str
    badge: Badge | None


def get_incomparability_reason(first: Assessment, second: Assessment) -> str:
    """Return why a difference between the two is not a change in the patient, or "" if it is."""
    if first.recording.patient_id != second.recording.patient_id:
        return _("These are different patients.")
    if first.recording_id == second.recording_id:
        return _("These are versions of one walk.")
    first_series = get_series_key(first.conditions, first.versions["code"])
    second_series = get_series_key(second.conditions, second.versions["code"])
    if first_series != second_series:
        return _("These walks were made or analysed in different ways.")
    if first.subject["height_cm"] != second.subject["height_cm"]:
        return _("These walks were scaled to different heights.")
    return ""


def build_comparison_rows(earlier: Assessment, later: Assessment) -> list[ComparisonRow]:
    """Return a row for each measure of either assessment. Only comparable ones get badges."""
    earlier_readings = {reading.key: reading for reading in get_readings(earlier)}
    later_readings = {reading.key: reading for reading in get_readings(later)}
    is_comparable = not get_incomparability_reason(earlier, later)
    mdcs = get_minimal_detectable_changes(later.subject["height_cm"]) if is_comparable else {}
    return [
        _build_row(
            quantity,
            earlier_readings.get(quantity.key),
            later_readings.get(quantity.key),
            mdcs.get(quantity.key),
        )
        for quantity in get_quantities(earlier_readings | later_readings)
    ]


def _build_row(
    quantity: Quantity, earlier: Reading | None, later: Reading | None, mdc_size: float | None
) -> ComparisonRow:
    difference = ""
    badge = None
    if earlier and later:
        mdc = None if mdc_size is None else MinimalDetectableChange(mdc_size, is_individual=False)
        change = classify_change(quantity, earlier.measure.value, [later.measure.value], mdc)
        difference = quantity.format_number(change.difference, "+")
        badge = build_change_badge(change) if change.is_detected else None
    name = get_measure_name(quantity)
    return ComparisonRow(name, quantity.unit, (earlier, later), difference, badge)
