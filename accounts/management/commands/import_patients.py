"""Import a patient list with the import page's reader."""

import json
from argparse import ArgumentTypeError
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import OperationalError, connection

from accounts.errors import ConflictError
from accounts.models import CareTeam, Patient
from accounts.patient_import.columns import ColumnMapping, propose_mapping
from accounts.patient_import.duplicates import mark_stored_conflicts
from accounts.patient_import.options import DateOrder, Field, HeightUnit, Option
from accounts.patient_import.preview import Preview, build_preview
from accounts.patient_import.rows import PatientRow, get_option
from accounts.patient_import.table import Column, Table, read_table
from accounts.services.patient_import import import_as_operator

_MAX_FILE_BYTES = 20_000_000
_ROWS_SKIPPED_STATUS = 3


class Command(BaseCommand):
    help = "Import patients from a CSV or XLSX file. Rows with errors are skipped."
    # The checks import every view, and some need the database.
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--dry-run", action="store_true", help="print one JSON line a row and store nothing"
        )
        parser.add_argument(
            "--team", default="", help="care team name or ID (default: the only team)"
        )
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            type=_parse_column_option,
            metavar="FIELD=COLUMN",
            help="read FIELD from a heading or a column letter, or omit it with FIELD=. "
            f"Repeatable. Fields: {', '.join(Field.values)}",
        )
        parser.add_argument(
            "--date-order", choices=DateOrder.values, help="default: from the heading or values"
        )
        parser.add_argument(
            "--height-unit", choices=HeightUnit.values, help="default: from the heading or values"
        )
        parser.add_argument(
            "--encoding", type=_parse_encoding, help="of text that is not Unicode, e.g. cp1252"
        )
        parser.add_argument(
            "--sheet", default="", help="default: the first visible sheet with a patient list"
        )
        parser.add_argument(
            "--invite", action="store_true", help="mail an invitation to each email address"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            table = read_table(
                _read_file(options["file"]),
                encoding=options["encoding"] or "",
                sheet_name=options["sheet"],
            )
            mapping = _apply_column_options(table, options["column"])
            self._report_mapping(table, mapping)
            preview = build_preview(
                table,
                mapping,
                date_order=options["date_order"] and DateOrder(options["date_order"]),
                height_unit=options["height_unit"] and HeightUnit(options["height_unit"]),
            )
        except ValidationError as error:
            message = _format_message(" ".join(error.messages), get_option(error))
            raise CommandError(f"{options['file']}: {message}") from error
        for assumption in preview.assumptions:
            self._write_stderr(_format_message(assumption.message, assumption.option))
        if options["dry_run"]:
            self._print_rows(preview)
        elif table.legacy_encoding and not options["encoding"]:
            raise CommandError(
                f"{options['file']} is not Unicode. Check the names with --dry-run, then pass "
                f"--encoding (the dry run assumes {table.legacy_encoding})."
            )
        else:
            self._import_rows(preview, _get_team(options["team"]), options["invite"])

    def _write_stderr(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def _report_mapping(self, table: Table, mapping: ColumnMapping) -> None:
        fields = {column.index: field.value for field, column in mapping.items()}
        for column in table.columns:
            field_name = fields.get(column.index, "not used")
            self._write_stderr(f"Column {column.letter} {column.title!r}: {field_name}")

    def _print_rows(self, preview: Preview) -> None:
        if _has_patient_table():
            mark_stored_conflicts(preview.rows)
        else:
            self._write_stderr(
                "No database is available: rows were not compared with stored patients."
            )
        for row in preview.rows:
            record = {
                "name": row.name,
                "birth_date": row.birth_date and row.birth_date.isoformat(),
                "height_cm": row.height_cm and float(row.height_cm),
                "record_number": row.record_number,
                "errors": _format_errors(row),
            }
            self.stdout.write(json.dumps(record))
        self._write_stderr(f"Valid rows: {len(preview.valid_rows)} of {len(preview.rows)}.")

    def _import_rows(self, preview: Preview, team: CareTeam, send_invitations: bool) -> None:
        mark_stored_conflicts(preview.rows)
        for row in preview.invalid_rows:
            self._write_stderr("\n".join(_format_errors(row)))
        rows = preview.valid_rows
        try:
            if rows:
                import_as_operator(rows=rows, team=team, send_invitations=send_invitations)
        except ConflictError as error:
            raise CommandError(f"{error} Run the command again.") from error
        self.stdout.write(f"Patients added to {team.name!r}: {len(rows)}.")
        if skipped_count := len(preview.invalid_rows):
            raise CommandError(f"Rows skipped: {skipped_count}.", returncode=_ROWS_SKIPPED_STATUS)


def _parse_column_option(text: str) -> tuple[Field, str]:
    field_name, separator, column_name = text.partition("=")
    if not separator or field_name not in Field.values:
        raise ArgumentTypeError(f"expected FIELD=COLUMN with FIELD in {Field.values}, got {text!r}")
    return Field(field_name), column_name.strip()


def _parse_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ArgumentTypeError(f"unknown text encoding {name!r}") from None
    return name


def _read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror}") from error
    if len(data) > _MAX_FILE_BYTES:
        raise CommandError(f"{path}: larger than {_MAX_FILE_BYTES} bytes")
    return data


def _apply_column_options(table: Table, choices: Sequence[tuple[Field, str]]) -> ColumnMapping:
    """Return the proposed mapping, overridden by each --column."""
    explicit_mapping = {field: _find_column(table, name) for field, name in choices if name}
    indexes = {column.index for column in explicit_mapping.values()}
    if len(indexes) < len(explicit_mapping):
        raise CommandError("--column: one column is assigned to several fields")
    overridden_fields = {field for field, _name in choices}
    if Field.HEIGHT in overridden_fields:
        overridden_fields.add(Field.HEIGHT_INCHES)
    if Field.NAME in explicit_mapping:
        overridden_fields |= {Field.FIRST_NAME, Field.MIDDLE_NAME, Field.LAST_NAME}
    return explicit_mapping | {
        field: column
        for field, column in propose_mapping(table).items()
        if field not in overridden_fields and column.index not in indexes
    }


def _find_column(table: Table, name: str) -> Column:
    matches = [column for column in table.columns if column.title.casefold() == name.casefold()]
    matches = matches or [column for column in table.columns if column.letter == name.upper()]
    if len(matches) != 1:
        options_text = ", ".join(f"{column.letter} {column.title!r}" for column in table.columns)
        raise CommandError(
            f"--column: {name!r} matches {len(matches)} of the columns {options_text}"
        )
    return matches[0]


def _get_team(name: str) -> CareTeam:
    teams = list(CareTeam.objects.all())
    if not teams:
        raise CommandError("No care team exists. Create one in the admin site first.")
    matches = [team for team in teams if not name or name in (team.name, str(team.pk))]
    if len(matches) != 1:
        options_text = ", ".join(f"{team.name!r} ({team.pk})" for team in teams)
        raise CommandError(f"--team must name exactly one of: {options_text}")
    return matches[0]


def _has_patient_table() -> bool:
    try:
        return Patient._meta.db_table in connection.introspection.table_names()
    except OperationalError:
        return False


def _format_errors(row: PatientRow) -> list[str]:
    return [
        f"Row {row.number}: {_format_message(error.message, error.option)}" for error in row.errors
    ]


def _format_message(message: str, option: Option | None) -> str:
    return f"{message} (--{option})" if option else message
