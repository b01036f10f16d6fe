"""The result of reading a table: its rows, and the assumptions that the user should check."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.patient_import.columns import ColumnMapping, find_candidates
from accounts.patient_import.duplicates import mark_repeated_values
from accounts.patient_import.options import DateOrder, Field, HeightUnit, Option
from accounts.patient_import.rows import PatientRow, RowParser
from accounts.patient_import.table import Table


@dataclass(frozen=True)
class Assumption:
    message: str
    option: Option
    """The option that overrides the assumption."""


@dataclass(frozen=True)
class Preview:
    rows: list[PatientRow]
    assumptions: list[Assumption]

    @property
    def valid_rows(self) -> list[PatientRow]:
        return [row for row in self.rows if not row.errors]

    @property
    def invalid_rows(self) -> list[PatientRow]:
        return [row for row in self.rows if row.errors]

    def compute_digest(self) -> str:
        """Return a hash of every value that would be stored."""
        return hashlib.sha256(repr(self.valid_rows).encode()).hexdigest()


def build_preview(
    table: Table,
    mapping: ColumnMapping,
    *,
    date_order: DateOrder | None = None,
    height_unit: HeightUnit | None = None,
) -> Preview:
    """Parse `table` without the database. `mark_stored_conflicts` completes the rows' errors."""
    parser = RowParser(table, mapping, date_order=date_order, height_unit=height_unit)
    rows = parser.parse_rows()
    mark_repeated_values(rows)
    assumptions = [
        *_describe_file(table),
        *_describe_columns(table, mapping),
        *_describe_formats(parser),
    ]
    return Preview(rows, assumptions)


def _describe_file(table: Table) -> Iterator[Assumption]:
    if table.legacy_encoding:
        yield Assumption(
            _("This file does not say which alphabet it uses. Check the accented names."),
            Option.ENCODING,
        )
    if other_names := [name for name in table.sheet_names if name != table.sheet_name]:
        yield Assumption(
            _("Only the sheet “%(name)s” is read, and not: %(others)s.")
            % {"name": table.sheet_name, "others": ", ".join(other_names)},
            Option.SHEET,
        )


def _describe_columns(table: Table, mapping: ColumnMapping) -> Iterator[Assumption]:
    used_indexes = {column.index for column in mapping.values()}
    for field, column in mapping.items():
        for alternative in find_candidates(table, field):
            if alternative.index not in used_indexes and any(alternative.values):
                yield Assumption(
                    _("%(field)s is taken from %(used)s, and not from %(unused)s.")
                    % {
                        "field": field.label,
                        "used": f"“{column.label}” ({column.letter})",
                        "unused": f"“{alternative.label}” ({alternative.letter})",
                    },
                    Option.COLUMN,
                )
    for column in [] if Field.NAME in mapping else find_candidates(table, Field.NAME):
        if column.index not in used_indexes:
            yield Assumption(
                _("Names are joined from their parts, and not taken from “%s”.") % column.label,
                Option.COLUMN,
            )
    if Field.NAME in mapping and mapping.keys() & {Field.FIRST_NAME, Field.LAST_NAME}:
        yield Assumption(
            _("“%s” is joined with the other part of the name, unless it has that already.")
            % mapping[Field.NAME].label,
            Option.COLUMN,
        )
    if not mapping.keys() & {Field.NAME, Field.FIRST_NAME}:
        yield Assumption(_("No column is chosen for first names."), Option.COLUMN)
    if Field.HEIGHT not in mapping:
        yield Assumption(
            _("No column is chosen for height. Without it, walks have no speed or step length."),
            Option.COLUMN,
        )


def _describe_formats(parser: RowParser) -> Iterator[Assumption]:
    dates = parser.date_parser
    if not dates.chosen_order:
        orders = [
            None if dates.is_heading_refuted else dates.order,
            DateOrder.SERIAL if dates.has_serials else None,
        ]
        for order in filter(None, orders):
            yield Assumption(_("Dates are read as “%s”.") % order.label, Option.DATE_ORDER)
    elif dates.may_have_swapped_dates:
        yield Assumption(
            _("The spreadsheet may have swapped day and month where both are 12 or less."),
            Option.DATE_ORDER,
        )
    heights = parser.height_parser
    is_single_column = Field.HEIGHT_INCHES not in parser.mapping
    if heights.unit == HeightUnit.FEET and is_single_column and not heights.chosen_unit:
        yield Assumption(_("Heights are read as “%s”.") % HeightUnit.FEET.label, Option.HEIGHT_UNIT)
