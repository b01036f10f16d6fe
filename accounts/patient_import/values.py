"""Parse names, record numbers, sexes, sides and email addresses."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from accounts.models import Patient, UserManager, normalize_search_text
from accounts.patient_import.grid import UNCALCULATED_FORMULA
from accounts.patient_import.options import Option

_NULL_MARKERS = frozenset({"-", "--", "---", "\u2013", "\u2014", ".", "?", "n/a", "#n/a", "\\n"})
# These can also be surnames or given names.
_NULL_WORD = re.compile(
    r"null|\(?none\)?|nil|n\.?a\.?|<na>|nan|nat|unk(nown)?|missing|tb[cd]|\(blank\)|no e-?mail"
    r"|not (known|recorded|stated|specified|given|provided|available|applicable|measured)"
)
_SPREADSHEET_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|##+)")
# `="007"` and `'007` stop a spreadsheet from reading text as a number or a formula.
_TEXT_ESCAPE = re.compile(r"""^="(.*)"$|^'(?=[\d=+@-])""")
_CORRUPT_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\ufffd\ud800-\udfff]")
# No name has Latin-1 symbols, or four accented Latin-1 letters in a row.
_GARBLED_NAME = re.compile(r"[\xa2-\xa9\xac\xae\xaf\xb1-\xb3\xb6\xb8\xb9\xbc-\xbf]|[\xc0-\xff]{4}")
_SCIENTIFIC = re.compile(r"\d(?:[.,](\d+)E\+?|E\+)(\d{1,3})", re.IGNORECASE)
_ZERO_DECIMALS = re.compile(r"(\d+|\d{1,3}(?:,\d{3})+)(?:[.,]00?|\.0{4,}|(?<=\d{4})[.,]000)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:[ ']\d{3})+")
_ROUNDED_LONG_NUMBER = re.compile(r"[1-9]\d{14}0{2,}")
_DATE_CONVERTED = re.compile(
    r"\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
    r"|(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)-\d\d"
)
_SEX_PATTERNS = {
    Patient.Sex.FEMALE: "f|fem|(f)?female(f)?|w|woman|girl|weiblich|feminin|femme|v|vrouw",
    Patient.Sex.MALE: "m|(m)?male(m)?|man|boy|mannlich|masculin|homme",
    Patient.Sex.UNSTATED: (
        "|x|o|u|d|nb|ns|nk|other|diverse?|intersex|indeterminate|nonbinary|genderqueer|genderfluid"
        "|agender|un(stated|specified|disclosed|determined|known)|declined?(to(answer|say|state))?"
        "|(prefers?|rather|chose|choose)not(to)?(say|answer|disclose|state)|refused"
        "|(otheror)?not(stated|specified|disclosed|known|recorded|given|asked)"
    ),
}
_SIDE_WORDS = {
    **dict.fromkeys(("l", "left", "lt", "lhs", "links", "gauche"), Patient.Side.LEFT),
    **dict.fromkeys(("r", "right", "rt", "rhs", "rechts", "droite", "droit"), Patient.Side.RIGHT),
    **dict.fromkeys(
        ("b", "both", "bl", "bil", "bilat", "bilateral", "bilaterally", "lr", "rl", "beidseitig"),
        Patient.Side.BOTH,
    ),
}
_SIDE_FILLER = re.compile(r"sides?|sided|legs?|limbs?|lower|knees?|hips?|ankles?|and|only|affected")
_MAX_EMAIL_LENGTH = 254


def clean_cell(text: str, *, is_name: bool = False) -> str:
    """Remove spreadsheet escapes, and return "" for a placeholder such as "n/a"."""
    text = _TEXT_ESCAPE.sub(r"\1", text)
    lowercase = text.lower()
    is_null_word = text == "NULL" if is_name else bool(_NULL_WORD.fullmatch(lowercase))
    return "" if is_null_word or lowercase in _NULL_MARKERS else text


def check_cell(text: str) -> None:
    """Reject a cell that the spreadsheet or the export has already corrupted."""
    if text == UNCALCULATED_FORMULA:
        raise ValidationError(
            _("This formula has no stored result. Open the workbook and save it again.")
        )
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise ValidationError(_("“%s” is a spreadsheet error.") % text)
    if _CORRUPT_CHARACTER.search(text):
        raise ValidationError(_("This cell has a damaged or control character. Type it again."))


def join_name(*, name: str = "", first: str = "", middle: str = "", last: str = "") -> str:
    """Return the full name. Beside `first` or `last`, `name` is the whole or the other part."""
    if first and last:
        name = ""
    for part in filter(None, (name, first, last)):
        _check_name_part(part)
    if name and _is_whole_name(name, first, last):
        return name
    return " ".join(filter(None, (first or name, middle, last or (name if first else ""))))


def _is_whole_name(name: str, first: str, last: str) -> bool:
    name_words = _split_words(name)
    part_words = _split_words(first)[:1] or _split_words(last)
    return len(name_words) > len(part_words) and set(part_words) <= set(name_words)


def _split_words(text: str) -> list[str]:
    return normalize_search_text(text).replace(",", " ").split()


def _check_name_part(name: str) -> None:
    if not any(character.isalpha() for character in name) or name.lower() == "unknown":
        raise ValidationError(_("“%s” is not a name.") % name)
    if re.search(r"\?\?|\w\?\w", name):
        raise ValidationError(
            _("“%s” lost letters when it was saved. Save it as .xlsx or as CSV UTF-8.") % name
        )
    if _GARBLED_NAME.search(name):
        raise ValidationError(
            _("“%s” is garbled. Choose another alphabet, or correct the file.") % name,
            code=Option.ENCODING,
        )


def has_decimal_identifiers(texts: Iterable[str]) -> bool:
    """Return whether a suffix such as ".1" is in use, so that ".0" is part of a number too."""
    return any(re.fullmatch(r"\d+\.(0?[1-9]|[1-9]\d)", text) for text in texts)


def parse_record_number(text: str, *, is_date: bool = False, keeps_decimals: bool = False) -> str:
    """Undo a spreadsheet's number formatting, or fail if it has lost information."""
    text = unicodedata.normalize("NFKC", text)
    if is_date or _DATE_CONVERTED.fullmatch(text):
        raise ValidationError(
            _("A spreadsheet has turned this into the date “%s”. Format the column as text.") % text
        )
    scientific = _SCIENTIFIC.fullmatch(text)
    if scientific and len(scientific[1] or "") == int(scientific[2]):
        return str(int(Decimal(text.replace(",", "."))))
    if scientific or _ROUNDED_LONG_NUMBER.fullmatch(text):
        raise ValidationError(
            _("A spreadsheet has rounded this number to “%s”. Export the column again as text.")
            % text
        )
    if not keeps_decimals and (match := _ZERO_DECIMALS.fullmatch(text)):
        text = match[1]
    return re.sub(r"\D", "", text) if _THOUSANDS.fullmatch(text) else text


def parse_sex(text: str) -> str:
    letters = re.sub(r"[\s.()_-]", "", normalize_search_text(text))
    for sex, pattern in _SEX_PATTERNS.items():
        if re.fullmatch(pattern, letters):
            return sex.value
    raise ValidationError(_("“%s” is none of: female, male, other.") % text)


def parse_side(text: str) -> str:
    normalized = re.sub(r"^b ?/ ?l\b", "both", normalize_search_text(text))
    words = [
        word
        for word in re.split(r"[\s.,;/&+()<>=_-]+", normalized)
        if word and not _SIDE_FILLER.fullmatch(word)
    ]
    if not text or words in (["neither"], ["no"], ["none"]):
        return ""
    if not words or not set(words) <= _SIDE_WORDS.keys():
        raise ValidationError(_("“%s” is none of: left, right, both.") % text)
    sides = {_SIDE_WORDS[word] for word in words}
    return (sides.pop() if len(sides) == 1 else Patient.Side.BOTH).value


def parse_email(text: str) -> str:
    if not text:
        return ""
    match = re.fullmatch(r"[^<>@]*<([^<>]+)>|mailto:(.+)", text, re.IGNORECASE)
    email = UserManager.normalize_email(match[1] or match[2] if match else text)
    if len(email) <= _MAX_EMAIL_LENGTH:
        with suppress(ValidationError):
            validate_email(email)
            return email
    raise ValidationError(_("“%s” is not an email address.") % text)
