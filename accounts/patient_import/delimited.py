"""Read delimited text: CSV, and its variants with semicolons, tabs or bars."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from bs4.dammit import UnicodeDammit
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.patient_import.grid import (
    HEADER_SEARCH_ROWS,
    MAX_COLUMNS,
    Row,
    collect_rows,
    normalize_cell,
)
from accounts.patient_import.headings import count_fields
from accounts.patient_import.options import Option

DEFAULT_ENCODING = "cp1252"
_DELIMITERS = ",;\t|"
_MAX_NUL_FRACTION = 0.1
_DATE = re.compile(r"\d[-/. ]\w+[-/. ]\d\d")


def decode_text(data: bytes, legacy_encoding: str) -> tuple[str, bool]:
    """Return the text, and whether it was Unicode. Otherwise it was in `legacy_encoding`."""
    decoded = UnicodeDammit(data, user_encodings=["utf-8", legacy_encoding])
    text = decoded.unicode_markup or ""
    encoding = codecs.lookup(decoded.original_encoding or "utf-8").name
    is_unicode = encoding.startswith("utf")
    if (
        not (is_unicode or encoding == codecs.lookup(legacy_encoding).name)
        or decoded.contains_replacement_characters
        or text.count("\0") > _MAX_NUL_FRACTION * len(text)
    ):
        raise ValidationError(
            _("This is not text in the chosen alphabet. Save it as .xlsx or as CSV UTF-8."),
            code=Option.ENCODING,
        )
    return text, is_unicode


def read_delimited(text: str) -> list[Row]:
    if re.match(r"\s*<(\?xml|!doctype|html|table|meta)", text, re.IGNORECASE):
        raise ValidationError(
            _("This is a web page or an XML file. Open it in a spreadsheet and save it as .xlsx.")
        )
    lines = io.StringIO(text, newline="").readlines()
    delimiter = max(_DELIMITERS, key=lambda candidate: _score_delimiter(lines, candidate))
    return collect_rows(_parse_records(lines, delimiter))


def _score_delimiter(lines: Sequence[str], delimiter: str) -> tuple[int, int]:
    """Return the most fields that one row names, then the number of rows with over two cells."""
    field_count = 0
    row_count = 0
    reader = csv.reader(filter(str.strip, lines), delimiter=delimiter, skipinitialspace=True)
    with suppress(csv.Error):
        for cells in islice(reader, HEADER_SEARCH_ROWS):
            field_count = max(field_count, count_fields(cells[:MAX_COLUMNS]))
            row_count += len(cells) > 2
    return field_count, row_count


def _parse_records(lines: Sequence[str], delimiter: str) -> Iterator[Row]:
    line_index = 0
    row_number = 0
    while line_index < len(lines):
        row_number += 1
        remaining_lines = (lines[index] for index in range(line_index, len(lines)))
        reader = csv.reader(
            remaining_lines, delimiter=delimiter, skipinitialspace=True, strict=True
        )
        try:
            cells = next(reader)
            line_count = reader.line_num
        except csv.Error:
            cells = _parse_line_leniently(lines[line_index], delimiter, row_number)
            line_count = 1
        if line_count > 1 and _are_separate_records(
            lines[line_index : line_index + line_count], delimiter, len(cells)
        ):
            raise _create_quote_error(row_number)
        line_index += line_count
        if any(cells):
            yield Row(row_number, tuple(map(normalize_cell, cells)))


def _parse_line_leniently(line: str, delimiter: str, row_number: int) -> list[str]:
    """Parse a line with text after a closing quote, such as `"Ben" Sample`, keeping the quotes."""
    line = line.rstrip("\r\n") + "\n"
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise ValidationError(_("Row %d has a cell that is too long.") % row_number) from error
    if cells[-1].endswith("\n"):
        raise _create_quote_error(row_number)
    raw_cells = line.split(delimiter)
    if len(raw_cells) != len(cells):
        return cells
    return [
        cell if raw_cell.rstrip().endswith('"') else raw_cell
        for cell, raw_cell in zip(cells, raw_cells, strict=True)
    ]


def _are_separate_records(lines: Sequence[str], delimiter: str, cell_count: int) -> bool:
    """Return whether two stray quotes, such as ditto or inch marks, joined several patients."""
    return (
        sum(
            line.count(delimiter) >= max(2, cell_count - 1) and bool(_DATE.search(line))
            for line in lines
        )
        > 1
    )


def _create_quote_error(row_number: int) -> ValidationError:
    return ValidationError(_("In row %d, a quotation mark is not closed.") % row_number)
