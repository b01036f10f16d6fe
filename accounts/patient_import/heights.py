"""Parse a column of heights into centimetres."""

import re
import unicodedata
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.patient_import.headings import UNIT_PATTERNS
from accounts.patient_import.options import HeightUnit, Option

_CM_PER_UNIT = {
    HeightUnit.CENTIMETERS: 1,
    HeightUnit.METERS: 100,
    HeightUnit.MILLIMETERS: 0.1,
    HeightUnit.INCHES: 2.54,
    HeightUnit.FEET: 30.48,
}
_INCHES_PER_FOOT = 12
_NUMBER = r"\d{1,4}(?:\.\d*)?(?:e[+-]?\d\d?)?|\.\d+"
_FOOT = rf"(?:'|{UNIT_PATTERNS[HeightUnit.FEET]})\.?"
_INCH = rf"(?:\"|''|{UNIT_PATTERNS[HeightUnit.INCHES]})\.?"
_FEET_AND_INCHES = re.compile(
    rf"(\d) ?(?:{_FOOT}[ .-]*(?:and )?|-| )(\d\d?(?:\.\d+)?) ?(?:{_INCH}|')?"
)
_METERS_AND_CENTIMETERS = re.compile(r"([12]) ?m ?(\d\d) ?(?:cm)?")
_QUANTITY = re.compile(rf"({_NUMBER}) ?(\D*)")
_CELL_UNITS = {
    HeightUnit.FEET: _FOOT,
    HeightUnit.INCHES: _INCH,
    **{
        unit: rf"(?:{UNIT_PATTERNS[unit]})\.?"
        for unit in (HeightUnit.CENTIMETERS, HeightUnit.METERS, HeightUnit.MILLIMETERS)
    },
}
_MARKS = str.maketrans(",\u2018\u2019\u2032\u00b4`\u201c\u201d\u2033", ".'''''\"\"\"")
_FRACTIONS = {"½": ".5", "1/2": ".5", "¼": ".25", "1/4": ".25", "¾": ".75", "3/4": ".75"}
# Far below any growth chart at the age in years that is the index; the last holds for all later
# ages. These only separate centimetres from inches: a cell that states its unit is exempt.
_MIN_HEIGHT_CM_BY_AGE = (45, 60, 68, 74, 80, 85, 90, 95, 100)
# An adult's height at a small child's age suggests a birth year in the wrong century.
_SMALL_CHILD_MAX_AGE = 5
_SMALL_CHILD_MAX_HEIGHT_CM = 150


class HeightParser:
    """Parse heights. A cell's own unit takes precedence over the column's."""

    def __init__(
        self,
        texts: Sequence[str],
        *,
        heading_unit: HeightUnit | None = None,
        chosen_unit: HeightUnit | None = None,
    ) -> None:
        self.unit = chosen_unit or heading_unit
        self.chosen_unit = chosen_unit
        fractions = {match[1] for text in texts if (match := re.match(r"\d[.,](\d+)\b", text))}
        # In a column of feet, 5.10 and 5.11 suggest feet and inches.
        self.may_be_feet_inches = bool(fractions & {"10", "11"}) and all(
            len(digits) <= 2 and int(digits) < _INCHES_PER_FOOT for digits in fractions
        )
        self.keeps_trailing_zeros = "10" in fractions

    def parse(self, text: str, *, inches_text: str = "", age_years: int | None = None) -> float:
        """Return centimetres. `inches_text` is the cell of a second column, beside feet."""
        if inches_text:
            height_cm = self._parse_two_cells(text, inches_text)
        else:
            height_cm = self._parse_cell(text, age_years)
        is_small_child = age_years is not None and age_years <= _SMALL_CHILD_MAX_AGE
        if is_small_child and height_cm > _SMALL_CHILD_MAX_HEIGHT_CM:
            raise ValidationError(
                _("%(height).0f cm is too tall for age %(age)d. Check the year of birth.")
                % {"height": height_cm, "age": age_years}
            )
        return round(height_cm, 1)

    def _parse_two_cells(self, feet_text: str, inches_text: str) -> float:
        text = f"{feet_text} {inches_text}".strip()
        feet_match = re.fullmatch(
            rf"({_NUMBER}) ?(?:{_FOOT})?", _normalize_height(feet_text) or "0"
        )
        inches_match = re.fullmatch(rf"({_NUMBER}) ?(?:{_INCH})?", _normalize_height(inches_text))
        if not feet_match or not inches_match:
            raise _create_syntax_error(text)
        feet = float(feet_match[1])
        inches = float(inches_match[1])
        # The two columns may each hold the whole height.
        is_total = not feet or abs(inches - _INCHES_PER_FOOT * feet) < 1
        if is_total:
            return inches * _CM_PER_UNIT[HeightUnit.INCHES]
        if not feet.is_integer():
            raise _create_syntax_error(text)
        return _convert_feet_and_inches(feet, inches, text)

    def _parse_cell(self, text: str, age_years: int | None) -> float:
        normalized = _normalize_height(text)
        if match := _FEET_AND_INCHES.fullmatch(normalized):
            if int(match[1]) > 1:
                return _convert_feet_and_inches(int(match[1]), float(match[2]), text)
            raise _create_syntax_error(text)
        if match := _METERS_AND_CENTIMETERS.fullmatch(normalized):
            return 100 * int(match[1]) + int(match[2])
        if not (match := _QUANTITY.fullmatch(normalized)):
            raise _create_syntax_error(text)
        digits, suffix = match.groups()
        if suffix:
            for unit, pattern in _CELL_UNITS.items():
                if re.fullmatch(pattern, suffix):
                    if unit == HeightUnit.FEET:
                        return self._convert_feet(digits, text, is_unit_in_cell=True)
                    return float(digits) * _CM_PER_UNIT[unit]
            raise _create_syntax_error(text)
        height_cm = self._convert_bare_number(digits, text)
        self._check_min_height(height_cm, text, age_years)
        return height_cm

    def _convert_bare_number(self, digits: str, text: str) -> float:
        number = float(digits)
        if self.unit in (HeightUnit.FEET, HeightUnit.FEET_INCHES):
            return self._convert_feet(digits, text, is_unit_in_cell=False)
        if number == 1:
            # Usually the first half of an unquoted "1,72".
            raise _create_syntax_error(text)
        if number < 3 and self.unit != HeightUnit.INCHES:
            return number * _CM_PER_UNIT[HeightUnit.METERS]
        default_unit = HeightUnit.MILLIMETERS if number >= 1000 else HeightUnit.CENTIMETERS
        return number * _CM_PER_UNIT[self.unit or default_unit]

    def _convert_feet(self, digits: str, text: str, *, is_unit_in_cell: bool) -> float:
        feet, _separator, fraction = digits.partition(".")
        if not fraction.strip("0") or "e" in digits or self.chosen_unit == HeightUnit.FEET:
            return float(digits) * _CM_PER_UNIT[HeightUnit.FEET]
        if self.unit == HeightUnit.FEET_INCHES:
            if fraction == "1" and not self.keeps_trailing_zeros:
                raise ValidationError(
                    _("“%(text)s” could end in 1 or 10 inches. Write it as %(feet)s ft 10 in.")
                    % {"text": text, "feet": feet}
                )
            return _convert_feet_and_inches(int(feet or 0), int(fraction[:4]), text)
        # People type "5.4 ft" for 5 ft 4 in as well.
        if self.may_be_feet_inches or (is_unit_in_cell and len(fraction) == 1):
            raise ValidationError(
                _("“%s” could be decimal feet, or feet and inches. Choose the unit of height.")
                % text,
                code=Option.HEIGHT_UNIT,
            )
        return float(digits) * _CM_PER_UNIT[HeightUnit.FEET]

    def _check_min_height(self, height_cm: float, text: str, age_years: int | None) -> None:
        last_index = len(_MIN_HEIGHT_CM_BY_AGE) - 1
        index = last_index if age_years is None else min(age_years, last_index)
        if height_cm >= _MIN_HEIGHT_CM_BY_AGE[index] or not height_cm:
            return
        if not self.unit:
            raise ValidationError(
                _("“%s” could be inches or feet. Choose the unit of height, or add it to the cell.")
                % text,
                code=Option.HEIGHT_UNIT,
            )
        if age_years is not None:
            raise ValidationError(
                _(
                    "“%(text)s” gives %(height).0f cm, which is too short for age %(age)d. "
                    "Check the unit, and add it to the cell."
                )
                % {"text": text, "height": height_cm, "age": age_years},
                code=Option.HEIGHT_UNIT,
            )


def _normalize_height(text: str) -> str:
    text = re.sub(r" ?([½¼¾])| ([13]/[24])", lambda match: _get_decimals(match[0]), text)
    return unicodedata.normalize("NFKC", text.translate(_MARKS)).lower()


def _get_decimals(fraction: str) -> str:
    return _FRACTIONS.get(fraction.strip(), fraction)


def _convert_feet_and_inches(feet: float, inches: float, text: str) -> float:
    if inches >= _INCHES_PER_FOOT:
        raise ValidationError(_("“%s” has more inches than a foot has.") % text)
    return (_INCHES_PER_FOOT * feet + inches) * _CM_PER_UNIT[HeightUnit.INCHES]


def _create_syntax_error(text: str) -> ValidationError:
    return ValidationError(_("“%s” is not a height. Write it as 172 cm.") % text)
