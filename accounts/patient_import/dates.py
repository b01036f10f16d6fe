"""Parse a column of birth dates. The column as a whole decides how each value is read."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.patient_import.date_syntax import DateText, split_date
from accounts.patient_import.headings import Heading
from accounts.patient_import.options import DateOrder, Option

DEFAULT_EPOCH = date(1899, 12, 30)
# Older dates are placeholders such as 1900-01-01, or a year that was formatted as a date.
_MAX_AGE_YEARS = 120
# A two-digit year is ambiguous if the earlier century gives an age of at most this.
_MAX_PLAUSIBLE_AGE_YEARS = 105
# About 60% of real dates reveal their order. Far fewer suggests typing errors, not an order.
_MAX_AMBIGUOUS_PER_DECISIVE = 10
_MAX_STRAY_DATES = 2
_SERIAL_LENGTH = 5
_ORDERS = (DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST, DateOrder.YEAR_FIRST)

type Readings = dict[DateOrder | None, date]
"""A value's dates by order. The key is None if the value has one reading in any order."""


def is_date_like(text: str) -> bool:
    parts = split_date(text).parts
    return len(parts) == 3 and max(map(len, parts)) <= 4


class BirthDateParser:
    """Parse birth dates in `chosen_order`, or else the heading's, or else the inferred order."""

    def __init__(
        self,
        texts: Sequence[str],
        *,
        typed_dates: Sequence[str] = (),
        heading: Heading | None = None,
        chosen_order: DateOrder | None = None,
        epoch: date = DEFAULT_EPOCH,
    ) -> None:
        """Infer the order from a workbook's date cells, `typed_dates`, and the other `texts`."""
        heading = heading or Heading()
        self.today = timezone.localdate()
        self.epoch = epoch
        self.chosen_order = chosen_order
        self.order = chosen_order or heading.date_order
        self.values = {text: split_date(text) for text in texts if text}
        self.has_serials = self._infer_serials(heading)
        readings = [
            self._find_readings(value)
            for value in self.values.values()
            if self.has_serials is False or not _is_five_digits(value)
        ]
        self.needs_year_first = self._infer_year_first()
        self.is_heading_refuted = not chosen_order and _is_order_refuted(self.order, readings)
        self.order = self.order or self._infer_order()
        self.may_have_swapped_dates = _detect_swapped_dates(typed_dates, readings)

    def parse(self, text: str, *, is_typed: bool = False) -> date:
        value = self.values.get(text) or split_date(text)
        if value.is_shifted_midnight:
            raise ValidationError(
                _("“%s” is a UTC time, which may be the next day locally. Write the date alone.")
                % text
            )
        if is_typed and len(value.parts) == 3:
            birth_date = self._parse_typed(text)
        elif _is_five_digits(value) and self.has_serials is not False:
            birth_date = self._parse_serial(text, value)
        else:
            birth_date = self._select_reading(text, value)
        if birth_date > self.today:
            raise ValidationError(_("“%s” is in the future. Check the year.") % text)
        if self.today.year - birth_date.year > _MAX_AGE_YEARS:
            raise ValidationError(
                _("“%(text)s” is over %(years)d years ago.")
                % {"text": text, "years": _MAX_AGE_YEARS}
            )
        return birth_date

    def _parse_typed(self, text: str) -> date:
        birth_date = date.fromisoformat(text)
        is_symmetric = birth_date.day == birth_date.month
        if self.may_have_swapped_dates and not is_symmetric and not self.chosen_order:
            raise ValidationError(
                _(
                    "The spreadsheet may have swapped the day and month of “%s”, as it left the "
                    "dates that it could not swap as text. Correct the file, or choose an order "
                    "of dates to accept this date as it is."
                )
                % text,
                code=Option.DATE_ORDER,
            )
        return birth_date

    def _parse_serial(self, text: str, value: DateText) -> date:
        if not self.has_serials:
            raise ValidationError(
                _(
                    "“%s” could be a spreadsheet day number, or a date that lost its leading "
                    "zero. Choose the order of dates, or write it as 1950-12-31."
                )
                % text,
                code=Option.DATE_ORDER,
            )
        return self._convert_serial(value)

    def _select_reading(self, text: str, value: DateText) -> date:
        readings = self._find_relevant_readings(value)
        # In a column without an order, 310210 is as likely a mistyped 31 February as 1931.
        if not readings or (not self.order and set(readings) == {DateOrder.YEAR_FIRST}):
            raise ValidationError(
                _("“%s” is not a date with a day, month and year. Write it as 1950-12-31.") % text
            )
        if None not in readings and self.order and self.order != DateOrder.SERIAL:
            # A month name leaves only one reading, whatever order the other rows have.
            if self.order not in readings and value.month_index is None:
                raise ValidationError(
                    _("“%(text)s” does not fit this column's order (%(order)s).")
                    % {"text": text, "order": self.order.label},
                    code=Option.DATE_ORDER,
                )
            if self.order in readings and not self.is_heading_refuted:
                readings = {self.order: readings[self.order]}
        dates = set(readings.values())
        if len(dates) > 1:
            message = (
                _("“%s” could be year first or year last. Choose the order of dates.")
                if DateOrder.YEAR_FIRST in readings
                else _("“%s” could be day first or month first. Choose the order of dates.")
            )
            raise ValidationError(message % text, code=Option.DATE_ORDER)
        birth_date = dates.pop()
        earlier_century_age = self.today.year - birth_date.year + 100
        if not _has_full_year(value) and earlier_century_age <= _MAX_PLAUSIBLE_AGE_YEARS:
            raise ValidationError(
                _("“%s” could be in either century. Write the year in full.") % text
            )
        return birth_date

    def _infer_serials(self, heading: Heading) -> bool | None:
        """Return whether five digits are serial numbers, not DMMYY, or None if unknown."""
        if self.chosen_order == DateOrder.SERIAL:
            return True
        if heading.is_compact_date:
            return False
        numbers = [value for value in self.values.values() if len(value.parts) == 1]
        five_digit_values = list(filter(_is_five_digits, numbers))
        needs_serials = any(
            not self._find_readings(value) and self._convert_serial(value) <= self.today
            for value in five_digit_values
        )
        needs_compact = any(
            self._find_readings(value)
            and (
                len(value.parts[0]) == _SERIAL_LENGTH + 1
                or (_is_five_digits(value) and self._convert_serial(value) > self.today)
            )
            for value in numbers
        )
        if needs_serials != needs_compact:
            return needs_serials
        is_chosen_for_numbers = self.chosen_order and len(numbers) == len(self.values)
        if is_chosen_for_numbers or not five_digit_values:
            return False
        return None

    def _infer_year_first(self) -> bool:
        """Return whether some value, such as 50-12-31, starts with a year, and all others can."""
        short_values = [
            value
            for value in self.values.values()
            if len(value.parts) == 3 and not _has_full_year(value) and self._find_readings(value)
        ]
        return any(int(value.parts[0]) > 31 for value in short_values) and all(
            DateOrder.YEAR_FIRST in self._find_readings(value) for value in short_values
        )

    def _infer_order(self) -> DateOrder | None:
        decisive_counts = Counter[DateOrder | None]()
        possible_orders = set(_ORDERS)
        ambiguous_count = 0
        for value in self.values.values():
            if _is_five_digits(value) and self.has_serials is not False:
                continue
            readings = self._find_relevant_readings(value)
            if not readings or None in readings:
                continue
            if value.month_index is not None and set(readings) != {DateOrder.YEAR_FIRST}:
                continue
            possible_orders.intersection_update(readings)
            if len(readings) == 1:
                decisive_counts.update(readings.keys())
            else:
                ambiguous_count += 1
        is_supported = ambiguous_count <= _MAX_AMBIGUOUS_PER_DECISIVE * max(
            1, decisive_counts.total()
        )
        return possible_orders.pop() if len(possible_orders) == 1 and is_supported else None

    def _find_relevant_readings(self, value: DateText) -> Readings:
        """With separators, a two-digit year comes last unless the column shows otherwise."""
        readings = self._find_readings(value)
        is_year_first_possible = self.needs_year_first or self.order == DateOrder.YEAR_FIRST
        if len(value.parts) == 3 and not is_year_first_possible:
            readings.pop(DateOrder.YEAR_FIRST, None)
        return readings

    def _find_readings(self, value: DateText) -> Readings:
        parts = value.parts
        if len(parts) == 1 and len(parts[0]) in (7, 8):
            digits = parts[0].zfill(8)
            has_year_last = digits[4:6] in ("19", "20") and self.order != DateOrder.YEAR_DAY_MONTH
            parts = (
                (digits[:2], digits[2:4], digits[4:])
                if has_year_last
                else (digits[:4], digits[4:6], digits[6:])
            )
        elif len(parts) == 1 and len(parts[0]) in (5, 6):
            digits = parts[0].zfill(6)
            parts = (digits[:2], digits[2:4], digits[4:])
        if len(parts) != 3:
            return {}
        is_year_day_month = self.order == DateOrder.YEAR_DAY_MONTH and value.month_index is None
        if len(parts[0]) == 4:
            layouts: dict[DateOrder | None, str] = {None: "ydm" if is_year_day_month else "ymd"}
        elif len(parts[2]) == 4 and value.month_index is not None:
            layouts = {None: "mdy" if value.month_index == 0 else "dmy"}
        else:
            orders = (DateOrder.YEAR_DAY_MONTH,) if is_year_day_month else _ORDERS
            layouts = {order: order.value for order in orders}
        readings = {}
        for order, layout in layouts.items():
            if value.month_index in (None, layout.index("m")):
                with suppress(ValueError):
                    readings[order] = self._build_date(*(parts[layout.index(key)] for key in "ymd"))
        return readings

    def _build_date(self, year: str, month: str, day: str) -> date:
        """Build the date. A two-digit `year` gives the latest one that is not in the future."""
        if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
            raise ValueError(f"unexpected digit counts in {year=}, {month=}, {day=}")
        if len(year) == 4:
            return date(int(year), int(month), int(day))
        result = date(self.today.year // 100 * 100 + int(year), int(month), int(day))
        return result if result <= self.today else result.replace(year=result.year - 100)

    def _convert_serial(self, value: DateText) -> date:
        return self.epoch + timedelta(days=int(value.parts[0]))


def _is_five_digits(value: DateText) -> bool:
    return len(value.parts) == 1 and len(value.parts[0]) == _SERIAL_LENGTH


def _has_full_year(value: DateText) -> bool:
    return any(len(part) in (4, 7, 8) for part in value.parts)


def _is_order_refuted(order: DateOrder | None, readings: Sequence[Readings]) -> bool:
    """Return whether so many dates contradict `order` that the heading is probably out of date."""
    ordered = [dates for dates in readings if dates and None not in dates]
    contradicting_count = sum(order not in dates for dates in ordered)
    supporting_count = sum(set(dates) == {order} for dates in ordered)
    return bool(order) and contradicting_count > max(_MAX_STRAY_DATES, supporting_count)


def _detect_swapped_dates(typed_dates: Sequence[str], text_readings: Sequence[Readings]) -> bool:
    """Detect a list that was opened under the other date order.

    The spreadsheet then converts, swapped, every date whose day is at most 12, and leaves the
    others as text.
    """
    ordered = [
        dates.keys() - {DateOrder.YEAR_FIRST} for dates in text_readings if None not in dates
    ]
    return (
        any(ordered)
        and all(len(orders) <= 1 for orders in ordered)
        and bool(typed_dates)
        and all(int(text[-2:]) <= 12 for text in typed_dates)
    )
