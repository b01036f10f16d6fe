"""Parsing a column of heights."""

from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from accounts.patient_import.options import HeightUnit
from tests.support.patient_lists import assert_matches, build_csv, summarize_rows


def parse_heights(values, headings="Height", age_years=70, **options):
    """`headings` and each of `values` separate their columns with a bar."""
    birth_date = timezone.localdate() - timedelta(days=366 * age_years + 30)
    rows = [
        ["Name", "DOB", *headings.split("|"), "MRN"],
        *(["A", birth_date, *value.split("|"), index] for index, value in enumerate(values)),
    ]
    results = summarize_rows(build_csv(rows), **options)
    return [result if isinstance(result, str) else result[2] for result in results]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, 172) for text in ("172", "172cm", "172 CMS", "1,72", "1.72 m", "1m72", "1720")),
        *((text, 172.7) for text in ("5'8\"", "5\u2019 8\u201d", "5 ft 8 in", "5-8", "68 in")),
        *((text, 174) for text in ("5'8½\"", "5' 8 1/2\"", "5 feet 8.5 inches", "1.74E+02")),
        *((text, None) for text in ("", "n/a", "-", "NULL", "NaN", "not measured")),
        *((text, "!is not a height") for text in ("tall", "1", "172 kg", "170-175", "-172")),
        *((text, "!could be inches or feet") for text in ("70", "5.8", "6")),
        *((text, "!not a possible height") for text in ("0", "300", "9e99")),
        ("6'", 182.9),
        ("90 cm", 90),
        ("5'14\"", "!more inches"),
        ("5.4 ft", "!decimal feet"),
    ],
)
def test_height_spelling(text, expected):
    assert_matches(parse_heights([text]), [expected])


@pytest.mark.parametrize(
    ("headings", "values", "expected"),
    [
        ("Height (in)", ["64", "172 cm", "172"], [162.6, 172, "!not a possible"]),
        ("Height in inches", ["64"], [162.6]),
        ("HeightInCm", ["172", "1.72", "70"], [172, 172, "!too short"]),
        ('Height (")', ["64"], [162.6]),
        ("height_m", ["1.72"], [172]),
        ("Ht, mm", ["1720"], [172]),
        ("Height (ft)", ["5.4", "6", "5'4\"", "1.72"], [164.6, 182.9, 162.6, "!too short"]),
        ("Height (feet)", ["5.4", "5.11", "6"], ["!decimal feet", "!decimal feet", 182.9]),
        ("Height (ft/in)", ["5.4", "5.11", "5.1"], [162.6, 180.3, "!1 or 10 inches"]),
        ("Height (ft.in)", ["5.10", "5.1"], [177.8, 154.9]),
        ("Height (ft)|Height (in)", ["5|4", "6|", "|64", "|"], [162.6, 182.9, 162.6, None]),
        ("Height (in)|Height (ft)", ["4|5", "64|5.33", "14|5"], [162.6, 162.6, "!more inches"]),
        ("Feet|Inches", ["5|4"], [162.6]),
        ("Height|", ["5|4"], [162.6]),
        ("Height|", ["|70"], [None]),
        ("Height (in)|Height (cm)", ["64|163"], [163]),
        ("Height (percentile)|Height", ["75|163"], [163]),
        ("Weight", ["170"], [None]),
    ],
)
def test_height_column_context(headings, values, expected):
    assert_matches(parse_heights(values, headings), expected)


@pytest.mark.parametrize(
    ("age_years", "text", "expected"),
    [(14, "62", "!inches"), (6, "50", "!inches"), (2, "86", 86), (1, "172", "!year of birth")],
)
def test_height_checked_against_age(age_years, text, expected):
    assert_matches(parse_heights([text], age_years=age_years), [expected])


@pytest.mark.parametrize(
    ("unit", "text", "expected"),
    [("in", "62", 157.5), ("ft", "5.11", 155.8), ("ft.in", "5.11", 180.3)],
)
def test_chosen_unit_overrides_heading(unit, text, expected):
    assert parse_heights([text], "Height (cm)", height_unit=HeightUnit(unit)) == [expected]


@given(age_years=st.integers(2, 18), deviation=st.floats(-0.15, 0.15))
def test_height_in_inches_never_read_as_centimeters(age_years, deviation):
    inches = round((1 + deviation) * min(175, 77 + 6 * age_years) / 2.54)
    assert "could be inches" in parse_heights([str(inches)], age_years=age_years)[0]
