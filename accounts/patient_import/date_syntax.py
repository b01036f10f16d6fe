"""Split a date's text into its three parts, with any month name converted to a number."""

import re
from dataclasses import dataclass
from functools import cache

from django.utils import translation
from django.utils.dates import MONTHS, MONTHS_ALT

from accounts.models import normalize_search_text

_MONTH_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "pl")
_ROMAN_MONTHS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_TIME = re.compile(
    r"(?:t|[ ,:]+)(?P<time>\d{1,2}:\d\d(?::\d\d)?)(?:[.:]\d+)? ?(?:[ap]\.?m\.?)?"
    r" ?(?:(?P<utc>z|(?:utc|gmt)?\+00(?::?00)?|utc|gmt)|[a-z]{0,5} ?(?:[+-]\d\d(?::?\d\d)?)?)$"
)
_FILLER = re.compile(
    r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de|the)\b"
    r"|^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b"
)
# Year, month and day markers in Chinese, Japanese and Korean.
_MARKERS = str.maketrans("年月日년월일", "      ")
_MAX_LENGTH = 60


@dataclass(frozen=True, slots=True)
class DateText:
    parts: tuple[str, ...]
    """Groups of digits. A single group is a compact date or a spreadsheet serial number."""
    month_index: int | None = None
    """The part that was a month name."""
    is_shifted_midnight: bool = False
    """Whether the time, such as 23:00 UTC, may be the next day's midnight in a local zone."""


def split_date(text: str) -> DateText:
    """Return no parts if `text` has anything but numbers, a month name, a weekday and a time."""
    if len(text) > _MAX_LENGTH or re.search(r"[?~<>]|^-", text):
        return DateText(())
    text = (
        text.lower() if text.isascii() else normalize_search_text(text.translate(_MARKERS)).strip()
    )
    is_shifted_midnight = False
    if time := _TIME.search(text):
        is_late = re.fullmatch(r"(1[3-9]|2[0-3]):(00|15|30)(:00)?", time["time"])
        is_shifted_midnight = bool(time["utc"] and is_late)
        text = text[: time.start()]
    if number := re.fullmatch(r"(\d{5,8})[.,]0+|(\d{5})[.,]\d+|(\d{8})0{4,6}", text):
        return DateText((number[1] or number[2] or number[3],))
    parts = re.findall(r"[^\W\d_]+|\d+", _FILLER.sub(" ", text))
    word_indexes = [index for index, part in enumerate(parts) if not part.isdecimal()]
    if not word_indexes:
        return DateText(tuple(parts), None, is_shifted_midnight)
    month_index = word_indexes[0]
    if len(parts) != 3 or word_indexes[1:] or not (month := _find_month(parts[month_index])):
        return DateText(())
    parts[month_index] = str(month)
    return DateText(tuple(parts), month_index, is_shifted_midnight)


def _find_month(word: str) -> int | None:
    """Return the month that `word` names or abbreviates, if it is only one."""
    if word in _ROMAN_MONTHS:
        return _ROMAN_MONTHS.index(word) + 1
    for languages in (("en",), _MONTH_LANGUAGES):
        if months := _index_month_names(languages).get(word):
            return next(iter(months)) if len(months) == 1 else None
    return None


@cache
def _index_month_names(languages: tuple[str, ...]) -> dict[str, set[int]]:
    """Map each prefix of three or more letters of Django's month names to its months."""
    index = {"mrz": {3}, "mrt": {3}}
    for language in languages:
        with translation.override(language):
            for month, name in (*MONTHS.items(), *MONTHS_ALT.items()):
                letters = normalize_search_text(str(name))
                for length in range(3, len(letters) + 1):
                    index.setdefault(letters[:length], set()).add(month)
    return index
