"""Parsing names, record numbers, sexes, sides and email addresses."""

import pytest

from tests.support.patient_lists import assert_matches, build_csv, preview_file


def parse_column(heading, attribute, texts):
    rows = [
        {"Name": "A", "DOB": "1950-12-31", "MRN": index, heading: text}
        for index, text in enumerate(texts)
    ]
    preview = preview_file(build_csv([rows[0].keys(), *(row.values() for row in rows)]))
    return [
        row.errors[0].message if row.errors else getattr(row, attribute) for row in preview.rows
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(
            (text, "10233")
            for text in ("10233.0", "10233,00", "10233.000", "10,233", "10 233", "1.0233E+04")
        ),
        *((text, "007") for text in ("007", "'007", '="007"', "007\u200b")),
        *((text, text) for text in ("12E3", "999 000 0001", "A-1.0", "10.000", "#12")),
        *((text, "!rounded") for text in ("1E+11", "4,5E+11", "1.23457e11", "123456789012345000")),
        ("12-Mar", "!into the date"),
        ("########", "!spreadsheet error"),
        ("N/A", "!is empty"),
        ("x" * 65, "!at most 64"),
    ],
)
def test_record_number_spelling(text, expected):
    assert_matches(parse_column("MRN", "record_number", [text]), [expected])


def test_record_number_keeps_decimals_in_use():
    assert parse_column("MRN", "record_number", ["12.0", "12.1"]) == ["12.0", "12.1"]


def test_record_number_repeated_with_other_spacing():
    results = parse_column("MRN", "record_number", ["h 0001", "H0001"])
    assert_matches(results, ["h 0001", "!Row 2 has the same"])


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        ("female", ["F", "f.", "Woman", "FEMALE", "Female (F)", "weiblich"]),
        ("male", ["M", "Man", "boy"]),
        ("unstated", ["", "X", "Not specified", "Prefer not to say", "Non binary", "Declined"]),
        ("!is none of", ["1", "2", "M/F", "Trans woman"]),
    ],
)
def test_sex_spelling(expected, texts):
    assert_matches(parse_column("Sex", "sex", texts), [expected] * len(texts))


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        ("left", ["L", "Lt.", "Left side", "left-sided", "(L) leg"]),
        ("right", ["R", "RIGHT", "Right knee"]),
        ("both", ["Bilat", "L+R", "B/L", "Left & right", "R and L", "Both sides", "R>L"]),
        ("", ["", "NA", "n/a", "None", "Neither"]),
        ("!is none of", ["left or right", "not left", "L?", "leg", "1"]),
    ],
)
def test_side_spelling(expected, texts):
    assert_matches(parse_column("Side", "affected_side", texts), [expected] * len(texts))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, "a@example.org") for text in ("A@Example.org", "A <a@example.org>")),
        ("none", ""),
        ("a@example.org; b@example.org", "!not an email"),
    ],
)
def test_email_spelling(text, expected):
    assert_matches(parse_column("Email", "email", [text]), [expected])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Te\u0301st\xa0 One\0", "Tést One"),
        ("Null", "Null"),
        ("Þórður Guðþórsson", "Þórður Guðþórsson"),
        ("Tést".encode().decode("cp1252"), "!garbled"),
        ("Юлия".encode("cp1251").decode("cp1252"), "!garbled"),
        ("12345", "!not a name"),
        ("???? One", "!lost letters"),
        ("T\ufffdst", "!damaged"),
    ],
)
def test_name_spelling(text, expected):
    assert_matches(parse_column("Name", "name", [text]), [expected])
