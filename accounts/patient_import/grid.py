"""Rows of text cells, as both file formats produce them, and their size limits."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MAX_ROWS = 10_000
MAX_COLUMNS = 250
HEADER_SEARCH_ROWS = 100
UNCALCULATED_FORMULA = "#UNCALCULATED!"
"""The text of a workbook's formula cell that has no stored result."""
# NUL padding, soft hyphen, zero-width space, direction marks, word joiner and byte order mark.
_INVISIBLE_CHARACTERS = dict.fromkeys(map(ord, "\0\xad\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"))


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """One-based, as a spreadsheet displays it."""
    cells: tuple[str, ...]
    date_indexes: frozenset[int] = frozenset()
    """The cells that a workbook stores as dates. Their text is ISO 8601."""

    def get_cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def is_blank(self) -> bool:
        """Whether the row is empty or only a rule (`-----`) or a DOS end-of-file mark."""
        return not any(cell.strip("-=_:`* \x1a") for cell in self.cells)


def normalize_cell(text: str) -> str:
    """Return `text` in NFC, with single spaces and without invisible characters."""
    if not text.isascii() or "\0" in text:
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE_CHARACTERS))
    return " ".join(text.split())


def collect_rows(rows: Iterable[Row]) -> list[Row]:
    """Return the non-blank `rows`. Stop reading as soon as a size limit is exceeded."""
    collected: list[Row] = []
    for row in rows:
        if row.is_blank:
            continue
        if any(row.cells[MAX_COLUMNS:]):
            raise create_column_limit_error(row.number)
        collected.append(row)
        check_row_count(len(collected) - HEADER_SEARCH_ROWS)
    return collected


def check_row_count(row_count: int) -> None:
    if row_count > MAX_ROWS:
        raise ValidationError(_("This file has over %d rows. Split it.") % MAX_ROWS)


def create_column_limit_error(row_number: int) -> ValidationError:
    return ValidationError(
        _("Row %(row)d has over %(limit)d columns. Delete those that are not needed.")
        % {"row": row_number, "limit": MAX_COLUMNS}
    )
