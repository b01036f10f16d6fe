"""Parse each data row into a patient's values, or into the reasons that it cannot be added."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import Patient
from accounts.patient_import import values
from accounts.patient_import.columns import ColumnMapping, validate_mapping
from accounts.patient_import.dates import BirthDateParser
from accounts.patient_import.grid import Row
from accounts.patient_import.heights import HeightParser
from accounts.patient_import.options import NAME_FIELDS, DateOrder, Field, HeightUnit, Option
from accounts.patient_import.table import Table

_REQUIRED_FIELDS = (Field.NAME, Field.LAST_NAME, Field.BIRTH_DATE, Field.RECORD_NUMBER)


@dataclass(frozen=True)
class RowError:
    message: str
    option: Option | None = None
    """The option that may resolve the error."""


@dataclass
class PatientRow:
    """One data row's values and errors. A value that could not be parsed keeps its default."""

    number: int
    name: str = ""
    birth_date: date | None = None
    height_cm: float | None = None
    record_number: str = ""
    sex: str = Patient.Sex.UNSTATED.value
    email: str = ""
    diagnosis: str = ""
    affected_side: str = ""
    errors: list[RowError] = field(default_factory=list)

    @property
    def sex_label(self) -> str:
        return str(Patient.Sex(self.sex).label)

    @property
    def side_label(self) -> str:
        return str(Patient.Side(self.affected_side).label) if self.affected_side else ""


class RowParser:
    def __init__(
        self,
        table: Table,
        mapping: ColumnMapping,
        *,
        date_order: DateOrder | None = None,
        height_unit: HeightUnit | None = None,
    ) -> None:
        validate_mapping(mapping)
        self.table = table
        self.mapping = mapping
        date_column = mapping[Field.BIRTH_DATE]
        texts: list[str] = []
        typed_dates: list[str] = []
        for row, text in zip(table.rows, self._get_texts(Field.BIRTH_DATE), strict=True):
            (typed_dates if date_column.index in row.date_indexes else texts).append(text)
        self.date_parser = BirthDateParser(
            texts,
            typed_dates=typed_dates,
            heading=date_column.heading,
            chosen_order=date_order,
            epoch=table.epoch,
        )
        heading_unit = (
            mapping[Field.HEIGHT].heading.height_unit if Field.HEIGHT in mapping else None
        )
        self.height_parser = HeightParser(
            self._get_texts(Field.HEIGHT),
            heading_unit=HeightUnit.FEET if Field.HEIGHT_INCHES in mapping else heading_unit,
            chosen_unit=height_unit,
        )
        self.keeps_decimals = values.has_decimal_identifiers(self._get_texts(Field.RECORD_NUMBER))
        self.min_cell_count = min(len(row.cells) for row in table.rows)

    def parse_rows(self) -> list[PatientRow]:
        return [self._parse_row(row) for row in self.table.rows]

    def _get_texts(self, source: Field) -> list[str]:
        column = self.mapping.get(source)
        return [values.clean_cell(text) for text in column.values] if column else []

    def _get_text(self, row: Row, source: Field, *, is_required: bool = False) -> str:
        column = self.mapping.get(source)
        text = row.get_cell(column.index) if column else ""
        values.check_cell(text)
        text = values.clean_cell(text, is_name=source in NAME_FIELDS)
        if is_required and not text:
            raise ValidationError(_("This cell is empty."))
        return text

    def _is_typed_date(self, row: Row, source: Field) -> bool:
        return self.mapping[source].index in row.date_indexes

    def _parse_row(self, row: Row) -> PatientRow:
        result = PatientRow(row.number)
        if self._has_shifted_cells(row):
            message = _("It has more cells than there are headings. Is a comma unquoted?")
            result.errors.append(RowError(message))
        with self._collect_errors(result, Field.NAME):
            result.name = self._parse_name(row)
        with self._collect_errors(result, Field.BIRTH_DATE):
            result.birth_date = self.date_parser.parse(
                self._get_text(row, Field.BIRTH_DATE, is_required=True),
                is_typed=self._is_typed_date(row, Field.BIRTH_DATE),
            )
        with self._collect_errors(result, Field.HEIGHT):
            result.height_cm = self._parse_height(row, result.birth_date)
        with self._collect_errors(result, Field.RECORD_NUMBER):
            record_number = values.parse_record_number(
                self._get_text(row, Field.RECORD_NUMBER, is_required=True),
                is_date=self._is_typed_date(row, Field.RECORD_NUMBER),
                keeps_decimals=self.keeps_decimals,
            )
            result.record_number = _validate_field("record_number", record_number)
        with self._collect_errors(result, Field.SEX):
            result.sex = values.parse_sex(self._get_text(row, Field.SEX))
        with self._collect_errors(result, Field.EMAIL):
            result.email = values.parse_email(self._get_text(row, Field.EMAIL))
        with self._collect_errors(result, Field.DIAGNOSIS):
            result.diagnosis = _validate_field("diagnosis", self._get_text(row, Field.DIAGNOSIS))
        with self._collect_errors(result, Field.AFFECTED_SIDE):
            result.affected_side = values.parse_side(self._get_text(row, Field.AFFECTED_SIDE))
        return result

    def _parse_name(self, row: Row) -> str:
        name = values.join_name(
            name=self._get_text(row, Field.NAME),
            first=self._get_text(row, Field.FIRST_NAME),
            middle=self._get_text(row, Field.MIDDLE_NAME),
            last=self._get_text(row, Field.LAST_NAME),
        )
        if not name:
            raise ValidationError(_("This cell is empty."))
        return _validate_field("name", name)

    def _parse_height(self, row: Row, birth_date: date | None) -> float | None:
        text = self._get_text(row, Field.HEIGHT)
        inches_text = self._get_text(row, Field.HEIGHT_INCHES)
        if not text and not inches_text:
            return None
        age_years = int((self.date_parser.today - birth_date).days / 365.25) if birth_date else None
        height_cm = self.height_parser.parse(text, inches_text=inches_text, age_years=age_years)
        try:
            return _validate_field("height_cm", height_cm)
        except ValidationError as error:
            raise ValidationError(
                _("“%(text)s” gives %(height)g cm, which is not a possible height.")
                % {"text": f"{text} {inches_text}".strip(), "height": height_cm},
                code=Option.HEIGHT_UNIT,
            ) from error

    def _has_shifted_cells(self, row: Row) -> bool:
        cell_count = self.table.header_cell_count
        if cell_count is None or len(row.cells) <= cell_count:
            return False
        if any(row.cells[cell_count:]):
            return True
        # An empty surplus cell is a shifted empty last column, unless that column is never empty
        # or every row has the surplus.
        is_last_required = any(
            self.mapping[source].index == cell_count - 1
            for source in _REQUIRED_FIELDS
            if source in self.mapping
        )
        return not is_last_required and len(row.cells) > self.min_cell_count

    @contextmanager
    def _collect_errors(self, result: PatientRow, source: Field) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            label = self.mapping[source].label if source in self.mapping else source.label
            result.errors.append(
                RowError(f"{label}: {' '.join(error.messages)}", get_option(error))
            )


def get_option(error: ValidationError) -> Option | None:
    """Return the option that may resolve `error`."""
    code = getattr(error, "code", None)
    return code if isinstance(code, Option) else None


def _validate_field[Value](field_name: str, value: Value) -> Value:
    """Return `value` if it passes the validators of `Patient`'s field."""
    model_field: Any = Patient._meta.get_field(field_name)
    model_field.run_validators(value)
    return value
