"""Read one sheet of an XLSX workbook with openpyxl."""

import io
import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from accounts.patient_import.archive import create_size_error, unpack_archive
from accounts.patient_import.grid import (
    HEADER_SEARCH_ROWS,
    MAX_COLUMNS,
    UNCALCULATED_FORMULA,
    Row,
    collect_rows,
    create_column_limit_error,
    normalize_cell,
)
from accounts.patient_import.headings import count_fields
from accounts.patient_import.number_formats import format_date, format_number
from accounts.patient_import.options import Option

# openpyxl fills the gaps between stored rows and cells, so a tiny file can yield billions.
_MAX_VISITED_CELLS = 4_000_000
# Name, date of birth and record number.
_REQUIRED_FIELD_COUNT = 3

# openpyxl's warnings concern features that are not read here, and some quote a cell's value.
warnings.filterwarnings("ignore", module="openpyxl")


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]
    epoch: date
    """Day zero of the workbook's date system: 1899-12-30 or 1904-01-01."""
    visible_sheet_names: tuple[str, ...]


def read_workbook(data: bytes, sheet_name: str) -> Sheet:
    """Read `sheet_name`, or if it is empty the first visible sheet that holds a patient list."""
    try:
        return _WorkbookReader(unpack_archive(data)).read_sheet(sheet_name)
    except ValidationError:
        raise
    # zipfile, zlib, the XML parser and openpyxl's descriptors share no exception type.
    except Exception as error:
        raise ValidationError(
            _("This workbook is damaged. Open it in a spreadsheet and save it as .xlsx or CSV.")
        ) from error


class _WorkbookReader:
    """Read cells from read-only worksheets, typed `Any` because the stubs misdescribe them."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.visited_cell_count = 0
        self.workbook = self._load(data_only=False)

    def _load(self, *, data_only: bool) -> Any:
        return load_workbook(
            io.BytesIO(self.data), read_only=True, data_only=data_only, keep_links=False
        )

    @cached_property
    def calculated_workbook(self) -> Any:
        """A second copy with stored results: openpyxl loads either formulas or their results."""
        return self._load(data_only=True)

    def read_sheet(self, sheet_name: str) -> Sheet:
        with closing(self.workbook):
            names = tuple(
                sheet.title for sheet in self.workbook.worksheets if sheet.sheet_state == "visible"
            )
            if not names:
                raise ValidationError(
                    _("This workbook has no visible sheet. Save it as an ordinary .xlsx file.")
                )
            if sheet_name and sheet_name not in names:
                raise ValidationError(
                    _("There is no visible sheet “%(name)s”. The sheets are: %(names)s.")
                    % {"name": sheet_name, "names": ", ".join(names)},
                    code=Option.SHEET,
                )
            if not sheet_name:
                sheet_name = max(names, key=self._score_sheet) if names[1:] else names[0]
            rows = collect_rows(self._iterate_rows(sheet_name))
            return Sheet(sheet_name, rows, self.workbook.epoch.date(), names)

    def _score_sheet(self, sheet_name: str) -> tuple[int, bool]:
        rows = list(islice(self._iterate_rows(sheet_name), HEADER_SEARCH_ROWS))
        field_count = max((count_fields(row.cells) for row in rows[:-1]), default=0)
        return min(field_count, _REQUIRED_FIELD_COUNT), any(len(row.cells) > 2 for row in rows)

    def _iterate_rows(self, sheet_name: str) -> Iterator[Row]:
        calculated_rows = None
        for number, cells in self._enumerate_rows(self.workbook[sheet_name]):
            if len(cells) > MAX_COLUMNS and cells[-1].value is not None:
                raise create_column_limit_error(number)
            cells = cells[:MAX_COLUMNS]
            formula_indexes = {index for index, cell in enumerate(cells) if cell.data_type == "f"}
            if formula_indexes:
                calculated_rows = calculated_rows or self._enumerate_rows(
                    self.calculated_workbook[sheet_name]
                )
                cells = next(row for row in calculated_rows if row[0] == number)[1][:MAX_COLUMNS]
            texts = [
                _format_cell(cell, is_formula=index in formula_indexes)
                for index, cell in enumerate(cells)
            ]
            if any(texts):
                date_indexes = frozenset(
                    index for index, cell in enumerate(cells) if isinstance(cell.value, date)
                )
                yield Row(number, tuple(texts), date_indexes)

    def _enumerate_rows(self, worksheet: Any) -> Iterator[tuple[int, tuple[Any, ...]]]:
        # The declared dimensions may be far too large, or so small that they would cut off rows.
        worksheet.reset_dimensions()
        for number, cells in enumerate(worksheet.iter_rows(), start=1):
            self.visited_cell_count += 1 + min(len(cells), MAX_COLUMNS)
            if self.visited_cell_count > _MAX_VISITED_CELLS:
                raise create_size_error()
            if cells:
                yield number, cells


def _format_cell(cell: Any, *, is_formula: bool) -> str:
    match cell.value:
        case None:
            # A formula whose result is the empty string has the type "str".
            return UNCALCULATED_FORMULA if is_formula and cell.data_type != "str" else ""
        case str(text):
            return normalize_cell(unescape(text))
        case bool(flag):
            return str(flag).upper()
        case int(number) | float(number):
            return normalize_cell(format_number(number, _get_number_format(cell)))
        case date() as day:
            return format_date(day, _get_number_format(cell))
        case value:
            return str(value)


def _get_number_format(cell: Any) -> str:
    try:
        return str(cell.number_format)
    except IndexError:
        # Minimal exporters write no styles.
        return "General"
