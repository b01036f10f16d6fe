"""Propose which column holds which field, and validate the user's changes."""

import re
from collections.abc import Mapping, Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.patient_import.headings import is_unit_only
from accounts.patient_import.options import NAME_FIELDS, Field, HeightUnit, Option
from accounts.patient_import.table import Column, Table
from accounts.patient_import.values import clean_cell

type ColumnMapping = Mapping[Field, Column]

_UNIT_PREFERENCE = (
    HeightUnit.CENTIMETERS,
    HeightUnit.METERS,
    HeightUnit.MILLIMETERS,
    None,
    HeightUnit.FEET_INCHES,
    HeightUnit.FEET,
    HeightUnit.INCHES,
)


def propose_mapping(table: Table) -> dict[Field, Column]:
    mapping = {}
    for field in Field:
        if candidates := find_candidates(table, field):
            mapping[field] = candidates[0]
    if _has_values(mapping, Field.FIRST_NAME) and _has_values(mapping, Field.LAST_NAME):
        mapping.pop(Field.NAME, None)
    height = mapping.get(Field.HEIGHT)
    if height and (inches := _find_inches_column(table, height)):
        mapping[Field.HEIGHT_INCHES] = inches
    return mapping


def find_candidates(table: Table, field: Field) -> list[Column]:
    """Return the columns that could hold `field`, best first."""
    candidates = [column for column in table.columns if _infer_field(column) == field]
    return sorted(candidates, key=_get_sort_key)


def validate_mapping(mapping: ColumnMapping) -> None:
    missing = [field for field in (Field.BIRTH_DATE, Field.RECORD_NUMBER) if field not in mapping]
    if Field.NAME not in mapping and Field.LAST_NAME not in mapping:
        missing.insert(0, Field.LAST_NAME if Field.FIRST_NAME in mapping else Field.NAME)
    if Field.HEIGHT_INCHES in mapping and Field.HEIGHT not in mapping:
        missing.append(Field.HEIGHT)
    if missing:
        raise ValidationError(
            _("No column is chosen for: %s.") % ", ".join(str(field.label) for field in missing),
            code=Option.COLUMN,
        )


def _infer_field(column: Column) -> Field | None:
    """Check the values too: a heading such as "Patient" or "Last" may not mean a name."""
    field = column.heading.field
    if field in NAME_FIELDS and column.heading.is_vague and _is_mostly_numbered(column.values):
        return Field.RECORD_NUMBER if field == Field.NAME else None
    return field


def _get_sort_key(column: Column) -> tuple[bool, bool, bool, int, int]:
    heading = column.heading
    values = list(filter(None, column.values))
    # "Clinic ID" with one value throughout identifies the clinic.
    is_repetitive = heading.field == Field.RECORD_NUMBER and 2 * len(set(values)) <= len(values)
    is_reinterpreted = _infer_field(column) != heading.field
    unit_rank = _UNIT_PREFERENCE.index(heading.height_unit)
    return not values, is_repetitive, is_reinterpreted, heading.rank, unit_rank


def _find_inches_column(table: Table, height: Column) -> Column | None:
    """Return the column that completes `height`, if `height` holds feet."""
    unit = height.heading.height_unit
    has_only_feet = _has_only(height, r"[1-7]") and unit in (None, HeightUnit.FEET_INCHES)
    if unit != HeightUnit.FEET and not has_only_feet:
        return None
    for column in table.columns:
        is_inches = column.heading.height_unit == HeightUnit.INCHES and (
            column.heading.field == Field.HEIGHT or is_unit_only(column.title)
        )
        # A merged heading leaves the second column without a title.
        is_continuation = column.index == height.index + 1 and not column.title
        if column is not height and (
            is_inches or (is_continuation and _has_only(column, r"(\d|1[01])([.,]\d+)?"))
        ):
            return column
    return None


def _has_only(column: Column, pattern: str) -> bool:
    values = list(filter(None, map(clean_cell, column.values)))
    return bool(values) and all(re.fullmatch(pattern, value) for value in values)


def _has_values(mapping: ColumnMapping, field: Field) -> bool:
    return field in mapping and any(mapping[field].values)


def _is_mostly_numbered(values: Sequence[str]) -> bool:
    identifier_count = sum(bool(re.match(r"\S*\d", value)) for value in values)
    return 2 * identifier_count > sum(map(bool, values))
