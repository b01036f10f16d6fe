"""Find the header in a file's rows, and split them into columns and data rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import zip_longest

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from openpyxl.utils import get_column_letter

from accounts.patient_import.archive import is_archive
from accounts.patient_import.dates import DEFAULT_EPOCH, is_date_like
from accounts.patient_import.delimited import DEFAULT_ENCODING, decode_text, read_delimited
from accounts.patient_import.grid import HEADER_SEARCH_ROWS, Row, check_row_count
from accounts.patient_import.headings import (
    Heading,
    classify_heading,
    count_fields,
    is_about_third_party,
    is_unit_only,
)
from accounts.patient_import.options import Field
from accounts.patient_import.workbook import read_workbook

_MIN_HEADER_FIELDS = 2


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    heading: Heading
    values: tuple[str, ...]
    """One cell for each data row."""

    @property
    def letter(self) -> str:
        return get_column_letter(self.index + 1)

    @property
    def label(self) -> str:
        return self.title or _("Column %s") % self.letter


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]
    """The columns that have a title or a value."""
    rows: tuple[Row, ...]
    header_cell_count: int | None = None
    """Set for delimited text, where an unquoted delimiter shifts the cells after it."""
    legacy_encoding: str = ""
    """The encoding that was assumed, if the text is not Unicode."""
    is_workbook: bool = False
    sheet_name: str = ""
    sheet_names: tuple[str, ...] = ()
    epoch: date = DEFAULT_EPOCH


def read_table(data: bytes, *, encoding: str = "", sheet_name: str = "") -> Table:
    """Read a CSV or XLSX file. `encoding` applies only to text that is not Unicode."""
    if not data:
        raise ValidationError(_("This file is empty."))
    if is_archive(data):
        sheet = read_workbook(data, sheet_name)
        return replace(
            _build_table(sheet.rows),
            header_cell_count=None,
            is_workbook=True,
            sheet_name=sheet.name,
            sheet_names=sheet.visible_sheet_names,
            epoch=sheet.epoch,
        )
    encoding = encoding or DEFAULT_ENCODING
    text, is_unicode = decode_text(data, encoding)
    table = _build_table(read_delimited(text))
    return replace(table, legacy_encoding="" if is_unicode else encoding)


def _build_table(rows: Sequence[Row]) -> Table:
    if not rows:
        raise ValidationError(_("This file is empty."))
    header_index = _find_header_index(rows[:HEADER_SEARCH_ROWS])
    header = rows[header_index]
    if any(map(is_date_like, header.cells)) and count_fields(header.cells) < _MIN_HEADER_FIELDS:
        # There is no header: the user assigns every column.
        return _create_table([], [], rows[header_index:], len(header.cells))
    titles = list(header.cells)
    header_rows = [header]
    groups: Sequence[str] = ()
    if header_index and (above := rows[header_index - 1]).number == header.number - 1:
        groups = above.cells
        if count_fields(above.cells) >= _MIN_HEADER_FIELDS:
            titles = _merge_titles(above.cells, header.cells)
            header_rows.append(above)
    data_rows = rows[header_index + 1 :]
    if data_rows and _is_subheader(data_rows[0], titles) and data_rows[0].cells != header.cells:
        titles = _merge_titles(titles, data_rows[0].cells)
        header_rows.append(data_rows[0])
    # Paginated reports repeat their header and titles.
    repeated = {_get_row_key(row) for row in (*header_rows, *rows[:header_index])}
    data_rows = [row for row in data_rows if _get_row_key(row) not in repeated]
    for row in data_rows:
        if not _has_digit(row.cells) and count_fields(row.cells) > _MIN_HEADER_FIELDS:
            raise ValidationError(
                _("Row %d starts a second table with other headings. Import each table separately.")
                % row.number
            )
    # A patient that was sorted above the header must not be dropped as a title.
    misplaced_rows = [row for row in rows[:header_index] if _is_patient_like(row, header)]
    data_rows = misplaced_rows + data_rows
    return _create_table(titles, groups, data_rows, len(header.cells))


def _create_table(
    titles: Sequence[str], groups: Sequence[str], rows: Sequence[Row], header_cell_count: int
) -> Table:
    if not rows:
        raise ValidationError(_("This file has no rows of patients below its headings."))
    check_row_count(len(rows))
    width = max(_get_width(titles), *(_get_width(row.cells) for row in rows))
    titles = [*titles, *[""] * width][:width]
    headings = _classify_titles(titles, groups)
    columns = []
    for index, title in enumerate(titles):
        values = tuple(row.get_cell(index) for row in rows)
        if title or any(values):
            columns.append(Column(index, title, headings[index], values))
    return Table(tuple(columns), tuple(rows), header_cell_count)


def _classify_titles(titles: Sequence[str], groups: Sequence[str]) -> list[Heading]:
    """Classify `titles`. One under a group such as "Next of kin" in `groups` gets no field."""
    headings = [classify_heading(title) for title in titles]
    fields = [heading.field for heading in headings]
    groups = _fill_forward([*groups, *[""] * len(titles)])
    first_group = next((group for group, title in zip(groups, titles, strict=False) if title), "")
    for index, field in enumerate(fields):
        # A cell above the first column may be a title of the whole list.
        is_group = groups[index] != first_group or fields.count(field) > 1
        if (
            is_group
            and is_about_third_party(groups[index])
            and not re.search(r": ?\S", groups[index])
        ):
            headings[index] = replace(headings[index], field=None)
    return headings


def _find_header_index(rows: Sequence[Row]) -> int:
    """Return the first row that names the most fields, or else the first of the table's width."""
    field_counts = [count_fields(row.cells) for row in rows]
    if max(field_counts) >= _MIN_HEADER_FIELDS:
        return field_counts.index(max(field_counts))
    min_filled_count = min(3, max(map(_count_filled, rows)))
    return next(index for index, row in enumerate(rows) if _count_filled(row) >= min_filled_count)


def _is_patient_like(row: Row, header: Row) -> bool:
    return _count_filled(row) > 2 and any(
        is_date_like(cell) and classify_heading(title).field == Field.BIRTH_DATE
        for title, cell in zip(header.cells, row.cells, strict=False)
    )


def _is_subheader(row: Row, titles: Sequence[str]) -> bool:
    """Return whether `row` holds units, date patterns or subheadings, and no patient."""
    if _has_digit(row.cells):
        return False
    return count_fields(row.cells) >= _MIN_HEADER_FIELDS or any(
        classify_heading(cell).date_order
        or (is_unit_only(cell) and classify_heading(title).field == Field.HEIGHT)
        for title, cell in zip(titles, row.cells, strict=False)
    )


def _merge_titles(upper_cells: Sequence[str], lower_cells: Sequence[str]) -> list[str]:
    """Combine two header rows. An upper cell may span several columns, as in Height: ft, in."""
    titles = []
    group = ""
    for upper, lower in zip_longest(upper_cells, lower_cells, fillvalue=""):
        group = upper or group
        if not lower:
            titles.append(upper)
        elif classify_heading(lower).field and not (
            is_unit_only(lower) or is_about_third_party(group)
        ):
            titles.append(lower)
        else:
            titles.append(f"{group} ({lower.strip('()[]')})" if group else lower)
    return titles


def _fill_forward(cells: Sequence[str]) -> list[str]:
    filled: list[str] = []
    for cell in cells:
        filled.append(cell or (filled[-1] if filled else ""))
    return filled


def _get_row_key(row: Row) -> tuple[str, ...]:
    return tuple(cell.casefold() for cell in row.cells[: _get_width(row.cells)])


def _get_width(cells: Sequence[str]) -> int:
    return next((index + 1 for index in reversed(range(len(cells))) if cells[index]), 0)


def _count_filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _has_digit(cells: Sequence[str]) -> bool:
    return any(re.search(r"\d", cell) for cell in cells)
