"""Assessments as CSV, one row each, with text escaped against spreadsheet formula injection."""

import csv
import re
from collections.abc import Iterable, Iterator

from django.utils import timezone

from accounts.models import User
from gait.models import Assessment
from gait.models.conditions import CONDITION_CHOICES
from gait.permissions import get_visible_condition, get_visible_review
from ml.measures.labels import METRIC_QUANTITIES

_METADATA_HEADERS = (
    "record_number",
    "name",
    "walked_at",
    "recording",
    "version",
    "height_cm",
    *CONDITION_CHOICES,
    "fell",
    "suddenly_worse",
    "excluded",
    "gait_type",
    "side",
    "condition",
    "signed_by",
    "comment",
    "model_gait_type",
)
# Pairs of a measure's key and a field of its stored form: all values, then all interval bounds.
_MEASURE_COLUMNS = [
    *((quantity.key, "value") for quantity in METRIC_QUANTITIES),
    *((quantity.key, bound) for quantity in METRIC_QUANTITIES for bound in ("low", "high")),
]
# Matches before a formula character wherever a cell could start, including in a spreadsheet
# that splits at semicolons or tabs.
_FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])""")
# Without a byte order mark, Excel does not decode the file as UTF-8.
_BYTE_ORDER_MARK = "\ufeff"


class _EchoBuffer:
    """A file-like object that makes `csv.writer.writerow` return the line instead of storing it."""

    def write(self, line: str) -> str:
        return line


def stream_csv_lines(assessments: Iterable[Assessment], reader: User) -> Iterator[str]:
    """Yield the header and a line per assessment. Cells that `reader` may not see are empty."""
    writer = csv.writer(_EchoBuffer())
    measure_headers = [
        key if field == "value" else f"{key}_{field}" for key, field in _MEASURE_COLUMNS
    ]
    yield _BYTE_ORDER_MARK + writer.writerow([*_METADATA_HEADERS, *measure_headers])
    for assessment in assessments:
        metadata_cells = map(_escape_formulas, _get_metadata_cells(assessment, reader))
        measure_cells = [
            assessment.measures.get(key, {}).get(field) for key, field in _MEASURE_COLUMNS
        ]
        yield writer.writerow([*metadata_cells, *measure_cells])


def _escape_formulas(cell: object) -> object:
    return _FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell


def _get_metadata_cells(assessment: Assessment, reader: User) -> tuple[object, ...]:
    """Return the cells in the order of `_METADATA_HEADERS`."""
    recording = assessment.recording
    review = get_visible_review(reader, assessment)
    walked_at = timezone.localtime(assessment.walked_at, reader.effective_time_zone)
    conditions = assessment.recording_conditions.to_dict()
    return (
        recording.patient.record_number,
        recording.patient.name,
        "" if assessment.is_undated else walked_at.strftime("%Y-%m-%d %H:%M"),
        recording.pk,
        assessment.version,
        assessment.subject["height_cm"],
        *(conditions[name] for name in CONDITION_CHOICES),
        recording.fell,
        recording.suddenly_worse,
        bool(recording.excluded_because),
        review and review.gait_type,
        review and review.side,
        review and get_visible_condition(reader, assessment),
        review and review.signed_name,
        review and review.comment,
        assessment.gait_type["label"] if reader.is_clinician else "",
    )
