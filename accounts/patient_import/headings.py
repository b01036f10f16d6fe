"""Classify a column heading: its field, and any unit or date order that it states."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from accounts.models import normalize_search_text
from accounts.patient_import.options import DateOrder, Field, HeightUnit

_NUMBER = "(number|num|nbr|no|nr|id|identifier|code|ref|reference)"
# Patterns for a heading's letters, in order of preference among a field's columns.
_PATTERNS = {
    Field.NAME: (
        "(full|complete|legal|display)?names?|namefull|nom|naam|nombre|nome"
        "|(name)?((last|sur)(name)?(and)?(first|fore)(name)?|(first|fore)(name)?(and)?(last|sur)(name)?)",
        "patient|client|participant|subject|person|resident|child|pt",
    ),
    Field.FIRST_NAME: (
        "(legal)?(first|given|fore|christian|f)names?|name(first|given)|vorname|prenom|voornaam",
        "first|given",
    ),
    Field.MIDDLE_NAME: ("(middle|m)names?|namemiddle|middle(initials?)?",),
    Field.LAST_NAME: (
        "(legal)?(last|family|sur|l)names?|name(last|family)"
        "|nachname|familienname|nomdefamille|achternaam|apellidos?|cognome",
        "last|family",
    ),
    Field.BIRTH_DATE: (
        "birth(date|day|dt)|date(of)?birth(dob)?|dob|dofb|born(on)?|b(date|day)"
        "|geburts(datum|tag)|date(de)?naissance|geboortedatum|fecha(de)?nacimiento|datadinascita",
    ),
    Field.RECORD_NUMBER: (
        f"mrn{_NUMBER}?|(medical|med|health)?(record|rec){_NUMBER}|medicalrecord|mr{_NUMBER}|urn?",
        f"(hospital|hosp|chart|unit|ur|clinic|file|emr|ehr){_NUMBER}",
        f"(patient|client|pt|pat|participant|subject){_NUMBER}+|pid|patienten(nummer|nr|id)",
        f"(nhs|chi|nhi){_NUMBER}?",
        "record|id|idnumber|idno|identifier",
    ),
    Field.HEIGHT: (
        "(body|standing)?(height|stature)|ht|hgt|(korper)?gro(e)?sse|taille|lengte|estatura|altezza",
    ),
    Field.SEX: (
        "(birth|legal|biological)?sex((assigned)?atbirth)?(mf)?|sexgender|gendersex|mf"
        "|geschlecht|sexe|geslacht",
        "gender(identity)?",
    ),
    Field.EMAIL: ("(home|personal|primary)?email(addr|address|adresse)?|mail|courriel",),
    Field.DIAGNOSIS: (
        "(primary|main)?(diagnos[ie]s|dx)|diagnose|diagnostic",
        "(primary|main|medical)?conditions?",
    ),
    Field.AFFECTED_SIDE: (
        "(most|more)?(affected|involved|impaired|paretic)(side|leg|limb)|side(affected|involved)",
        "side|laterality",
    ),
}
_COMPILED_PATTERNS = [
    (field, rank, re.compile(pattern))
    for field, patterns in _PATTERNS.items()
    for rank, pattern in enumerate(patterns)
]
_PATIENT_PREFIX = re.compile("^(patient|client|participant|subject|child|pt|pat)")
# These turn a known heading into another quantity, as in "Height (percentile)".
_OTHER_QUANTITY = re.compile(
    r"%|\b(maiden|previous|former|old|preferred|alias|(per)?centile|sds?|z|score|sitting)\b"
)
_THIRD_PARTY = re.compile(
    r"\b(kin|nok|carer|caregiver|guardian|parent|mother|father|spouse|partner|relative|emergency"
    r"|gp|doctor|physician|clinician|consultant|therapist|provider|referrer|insured)s?\b"
)
_BRACKETS = re.compile(r"[(\[].*?(?:[)\]]|$)")
_DATE_PATTERN = re.compile(
    r"(?<![a-z])(d{1,2}|m{1,4}|y{1,4})(\W{0,3})(d{1,2}|m{1,4}|y{1,4})\2(d{1,2}|m{1,4}|y{1,4})(?![a-z])"
)
_DATE_WORDS = {
    **dict.fromkeys(("day", "tt", "jj"), "dd"),
    **dict.fromkeys(("month", "mon"), "mm"),
    **dict.fromkeys(("year", "jjjj", "aaaa", "ccyy"), "yyyy"),
}
_DATE_ORDER_PHRASES = {
    DateOrder.DAY_FIRST: re.compile(r"\b(day first|uk( format)?|dd/mm(?!/))\b"),
    DateOrder.MONTH_FIRST: re.compile(r"\b(month first|usa?( format)?|mm/dd(?!/))\b"),
}
UNIT_PATTERNS = {
    HeightUnit.FEET_INCHES: r"(?:ft|feet|foot) (?:and )?(?:ins?|inch(?:es)?)",
    HeightUnit.CENTIMETERS: r"cms?|centimet(?:er|re)s?",
    HeightUnit.MILLIMETERS: r"mm|millimet(?:er|re)s?",
    HeightUnit.METERS: r"m|mtrs?|met(?:er|re)s?",
    HeightUnit.FEET: r"ft|feet|foot",
    HeightUnit.INCHES: r"ins?|inch(?:es)?",
}
_UNIT_WORD = re.compile(rf"\b(?:{'|'.join(UNIT_PATTERNS.values())})\b")
_JOINED_UNIT = re.compile(r"\b(height|stature)(in)?(cm|mm|m|ft|feet|in|inches)\b")
_MAX_HEADING_LENGTH = 120


@dataclass(frozen=True)
class Heading:
    field: Field | None = None
    rank: int = 0
    """Among columns of one field, the lowest rank is proposed."""
    height_unit: HeightUnit | None = None
    date_order: DateOrder | None = None
    is_compact_date: bool = False
    """Whether the heading states six digits without separators, such as DDMMYY."""

    @property
    def is_vague(self) -> bool:
        return self.rank > 0


def _classify_words(text: str) -> tuple[Field | None, int]:
    letters = re.sub(r"[\W_]", "", text)
    unprefixed = _PATIENT_PREFIX.sub("", letters)
    for candidate in (letters, unprefixed, unprefixed.removeprefix("s")):
        for field, rank, pattern in _COMPILED_PATTERNS:
            if pattern.fullmatch(candidate):
                return field, rank
    return None, 0


def classify_heading(heading: str) -> Heading:
    if not heading or len(heading) > _MAX_HEADING_LENGTH:
        return Heading()
    text = normalize_search_text(re.sub(r"(?<=[a-z])(?=[A-Z])(?!MM)", " ", heading)).replace(
        "_", " "
    )
    text = re.sub("#|n°", " number ", text)
    text = re.sub(r"\((['\"])\)", lambda mark: "(ft)" if mark[1] == "'" else "(in)", text)
    text, date_order, is_compact_date = _extract_date_format(text)
    words = _JOINED_UNIT.sub(r"\1 \3", " ".join(re.findall(r"\w+", text)))
    is_excluded = _THIRD_PARTY.search(text) or _OTHER_QUANTITY.search(text)
    field, rank = (None, 0) if is_excluded else _find_field(text, words)
    return Heading(field, rank, _find_height_unit(words), date_order, is_compact_date)


def _extract_date_format(text: str) -> tuple[str, DateOrder | None, bool]:
    """Return `text` without its date pattern, the pattern's order, and whether it is compact."""
    translated = re.sub(r"[a-z]+", lambda word: _DATE_WORDS.get(word[0], word[0]), text)
    if match := _DATE_PATTERN.search(translated):
        initials = match[1][0] + match[3][0] + match[4][0]
        remainder = re.sub(r"\bdd\b", "day", translated.replace(match[0], ""))
        if initials == DateOrder.YEAR_FIRST and len(match[1]) == 4:
            # ISO dates need no order, and a spreadsheet may have rewritten them in another.
            return remainder, None, False
        if initials in DateOrder.values:
            return remainder, DateOrder(initials), not match[2] and len(match[0]) == 6
    for order, phrase in _DATE_ORDER_PHRASES.items():
        if phrase.search(text):
            return phrase.sub("", text), order, False
    return text, None, False


def _find_field(text: str, words: str) -> tuple[Field | None, int]:
    for candidate in (text, _BRACKETS.sub("", text)):
        field, rank = _classify_words(candidate)
        if field:
            return field, rank
    if _classify_words(_UNIT_WORD.sub("", words))[0] == Field.HEIGHT:
        return Field.HEIGHT, 0
    if words in ("feet", "ft"):
        return Field.HEIGHT, 1
    return None, 0


def _find_height_unit(words: str) -> HeightUnit | None:
    """Return the one unit that `words` names. In "height in cm", "in" is not a unit."""
    words = re.sub(rf"\bin (?={_UNIT_WORD.pattern})", "", words)
    units = {
        unit
        for word in _UNIT_WORD.findall(words)
        for unit, pattern in UNIT_PATTERNS.items()
        if re.fullmatch(pattern, word)
    }
    return units.pop() if len(units) == 1 else None


def is_unit_only(heading: str) -> bool:
    words = " ".join(re.findall(r"\w+", normalize_search_text(heading)))
    return bool(_UNIT_WORD.fullmatch(words))


def is_about_third_party(heading: str) -> bool:
    """Return whether `heading` is about someone other than the patient, such as next of kin."""
    return bool(_THIRD_PARTY.search(normalize_search_text(heading)))


def count_fields(cells: Iterable[str]) -> int:
    """Return the number of distinct fields that `cells` name, if taken as headings."""
    return len({classify_heading(cell).field for cell in cells} - {None})
