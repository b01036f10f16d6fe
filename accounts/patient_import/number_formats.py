"""Convert a workbook's typed cell values to text, without losing what their formats display."""

import re
from datetime import date
from functools import lru_cache

# Spreadsheets store 15 significant digits, and write 6 of them to CSV in scientific notation.
_STORED_DIGITS = 15
_SCIENTIFIC_DIGITS = 6
_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|General|.', re.IGNORECASE)
_PLACEHOLDERS = ("0", "#", "?")


def format_date(value: date, number_format: str) -> str:
    """Return ISO 8601, without the day if the cell was entered as a month or a year."""
    has_day = any(token in "dD" for token in _tokenize_format(number_format))
    return f"{value.year:04}-{value.month:02}" + (
        f"-{value.day:02}" if has_day or value.day != 1 else ""
    )


def format_number(value: float, number_format: str) -> str:
    """Return `value` unrounded, with the zero padding and literal text of `number_format`."""
    tokens = _tokenize_format(_select_section(number_format, value))
    digits = f"{value:.{_STORED_DIGITS}g}"
    if "%" in tokens:
        return f"{100 * value:g}%"
    if "e" in digits:
        return f"{value:.{_SCIENTIFIC_DIGITS - 1}E}"
    if "E" in tokens or "e" in tokens:
        # A CSV's "1.23457E+11" that was opened and saved again has zeros for its lost digits.
        is_rounded = len(digits.rstrip("0")) <= _SCIENTIFIC_DIGITS < len(digits) and value % 1 == 0
        return f"{value:.{_SCIENTIFIC_DIGITS - 1}E}" if is_rounded else digits
    indexes = [
        index
        for index, token in enumerate(tokens)
        if token in _PLACEHOLDERS or token.lower() == "general"
    ]
    if not indexes:
        return digits
    if (
        digits.isdigit()
        and tokens[indexes[0]] in _PLACEHOLDERS
        and not {".", ",", "?"} & set(tokens)
    ):
        return _fill_template(digits, tokens, indexes[0])
    prefix = "".join(map(_get_literal, tokens[: indexes[0]]))
    suffix = "".join(map(_get_literal, tokens[indexes[-1] + 1 :]))
    return prefix + digits + suffix


def _select_section(number_format: str, value: float) -> str:
    """Return the section for a positive `value`. Telephone formats start with `[<=9999999]`."""
    sections = number_format.split(";")
    condition = re.match(r"\[<=(\d+)\]", sections[0])
    return sections[1] if condition and sections[1:] and value > int(condition[1]) else sections[0]


@lru_cache(maxsize=256)
def _tokenize_format(number_format: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(number_format))


def _fill_template(digits: str, tokens: tuple[str, ...], first_index: int) -> str:
    """Fill a template such as `000-0000` from the right. The first placeholder takes the rest."""
    pieces = []
    for index, token in reversed(list(enumerate(tokens))):
        if token not in _PLACEHOLDERS:
            pieces.append(_get_literal(token))
            continue
        piece = digits if index == first_index else digits[-1:]
        digits = digits[:-1]
        pieces.append(piece or ("0" if token == "0" else ""))
    return "".join(reversed(pieces))


def _get_literal(token: str) -> str:
    if token[0] == '"':
        return token[1:-1]
    if token[0] == "\\":
        return token[1:]
    return "" if token[0] in "_*[.,@" else token
