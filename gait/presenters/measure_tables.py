"""An assessment's measures as tables: one per group, with left and right side by side."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby

from gait.models import Assessment
from ml.measures.interval import Measure
from ml.measures.labels import Reading, build_readings
from ml.measures.norms import ReferenceRange
from ml.measures.repeatability import get_minimal_detectable_changes
from ml.pose.skeleton import Side


@dataclass(frozen=True)
class MeasureRow:
    first_reading: Reading
    """Supplies the row's name, unit and reference range."""
    cells: list[Reading | None]
    """Left and right, or one cell for a measure without a side."""
    formatted_mdc: str


@dataclass(frozen=True)
class MeasureSection:
    title: str
    rows: list[MeasureRow]

    @property
    def has_sides(self) -> bool:
        return self.rows[0].first_reading.side is not None


def build_measure_sections(assessment: Assessment) -> list[MeasureSection]:
    mdcs = get_minimal_detectable_changes(assessment.subject["height_cm"])
    sections = []
    for title, group in groupby(get_readings(assessment), lambda reading: reading.group):
        readings_by_name = groupby(group, lambda reading: reading.name)
        rows = [_build_row(list(readings), mdcs) for _name, readings in readings_by_name]
        sections.append(MeasureSection(title, rows))
    return sections


def _build_row(readings: list[Reading], mdcs: Mapping[str, float]) -> MeasureRow:
    first = readings[0]
    readings_by_side = {reading.side: reading for reading in readings}
    cells = [readings_by_side.get(side) for side in (Side if first.side else [None])]
    formatted_mdc = first.format_number(mdcs[first.key]) if first.key in mdcs else ""
    return MeasureRow(first, cells, formatted_mdc)


def get_readings(assessment: Assessment, keys: Iterable[str] | None = None) -> list[Reading]:
    """Return the measures in `keys` (default: all) with their reference ranges, in table order."""
    measures = {
        key: Measure.from_dict(assessment.measures[key])
        for key in keys or assessment.measures
        if key in assessment.measures
    }
    reference_ranges = {
        key: ReferenceRange.from_dict(assessment.usual_ranges[key])
        for key in measures
        if key in assessment.usual_ranges
    }
    return build_readings(measures, reference_ranges)
