"""Parsing a column of birth dates."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.patient_import import dates
from accounts.patient_import.options import DateOrder
from tests.support.patient_lists import (
    assert_matches,
    build_csv,
    build_xlsx,
    summarize_rows,
)

BIRTH_DATES = st.dates(date(1935, 1, 1), date(2015, 1, 1))
ORDERED_FORMATS = {
    "%d/%m/%Y": "dmy",
    "%m/%d/%Y": "mdy",
    "%-d.%-m.%y": "dmy",
    "%m-%d-%y": "mdy",
    "%d%m%Y": "dmy",
    "%-m%d%Y": "mdy",
    "%d%m%y": "dmy",
    "%y%m%d": "ymd",
    "%d-%b-%y": "dmy",
    "%A, %B %d, %Y": "mdy",
    "%Y%m%d": "ymd",
    "%Y-%m-%dT00:00:00Z": "ymd",
}


@pytest.fixture(autouse=True, scope="module")
def freeze_today():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dates.timezone, "localdate", lambda: date(2027, 1, 8))
        yield


def parse_dates(values, heading="DOB", build_file=build_csv, **options):
    rows = [["Name", heading, "MRN"], *(["A", value, index] for index, value in enumerate(values))]
    results = summarize_rows(build_file(rows), **options)
    return [result if isinstance(result, str) else result[1] for result in results]


@pytest.mark.parametrize(
    "text",
    [
        *("1950-12-31", "1950/12/31", "1950.12.31", "19501231", "19501231000000", "31121950"),
        *("31/12/1950", "12/31/1950", "31. 12. 1950", "12/31/50", "50-12-31", "311250"),
        *("31 Dec 1950", "31DEC1950", "31DEC1950:00:00:00", "December 31st, 1950", "1950 Dec 31"),
        *("Sun, 31 Dec 1950 00:00:00 GMT", "31st of December 1950", "12/31/1950 12:00:00 AM"),
        *("31. Dezember 1950", "31 déc. 1950", "31 de diciembre de 1950", "31.XII.1950"),
        *("1950年12月31日", "1950년 12월 31일", "٣١/١٢/١٩٥٠", "\uff11\uff19\uff15\uff10-12-31"),
        *("1950-12-31T00:00:00.000+01:00", "18628", "18628.0", "18628,5", "'1950-12-31"),
    ],
)
def test_birth_date_spelling(text):
    assert parse_dates([text]) == ["1950-12-31"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("04/03/1948", "day first or month first"),
        ("120310", "year first or year last"),
        ("40347", "lost its leading zero"),
        ("1 May 25", "either century"),
        ("2999-01-01", "in the future"),
        ("1900-01-01", "over 120 years"),
        ("1950-12-30T23:00:00Z", "UTC time"),
        ("#REF!", "spreadsheet error"),
        ("n/a", "is empty"),
        *(
            (text, "is not a date")
            for text in (
                *("31/02/1948", "31/02/10", "1950", "Dec 1950", "76", "31/12/195", "never"),
                *("31/12/1950?", "1 jui 1950", "1 Marathon 1950", "1950-00-00", "-18628"),
            )
        ),
    ],
)
def test_birth_date_rejected(text, message):
    assert message in parse_dates([text])[0]


@pytest.mark.parametrize(
    ("heading", "values", "expected"),
    [
        ("DOB", ["02/05/1953", "21/07/1962"], ["1953-05-02", "1962-07-21"]),
        ("DOB", ["02/05/1953", "07/21/1962"], ["1953-02-05", "1962-07-21"]),
        ("DOB", ["02/05/53", "21/07/62", "07/21/62"], ["!day first", "1962-07-21", "1962-07-21"]),
        ("DOB", ["02/05/1953", "21 July 1962"], ["!day first", "1962-07-21"]),
        ("DOB", ["50-12-31", "12-03-10"], ["1950-12-31", "2012-03-10"]),
        ("DOB", ["31/12/50", "32/01/10"], ["1950-12-31", "!not a date"]),
        ("DOB", ["10250", "311250", "40347"], ["1950-02-01", "1950-12-31", "1947-03-04"]),
        ("DOB", ["4031947", "31121950"], ["1947-03-04", "1950-12-31"]),
        ("DOB", ["18628", "40347"], ["1950-12-31", "2010-06-18"]),
        ("DOB", ["18628", "311250", "40347"], ["!leading zero", "1950-12-31", "!leading zero"]),
        ("DOB (DDMMYY)", ["40347"], ["1947-03-04"]),
        ("DOB ddMMyyyy", ["4031947"], ["1947-03-04"]),
        ("DOB (DD/MM/YYYY)", ["40347"], ["!leading zero"]),
        ("DOB (DD/MM/YYYY)", ["02/05/1953", "07/21/1962"], ["1953-05-02", "!does not fit"]),
        ("DOB (DD/MM/YYYY)", ["1953-02-05", "May 2, 1953"], ["1953-02-05", "1953-05-02"]),
        ("dob_mm_dd_yyyy", ["02/05/1953"], ["1953-02-05"]),
        ("Birth day [day / month / year]", ["02/05/1953"], ["1953-05-02"]),
        ("Geburtsdatum (TT.MM.JJJJ)", ["02.05.1953"], ["1953-05-02"]),
        ("Date of birth (US format)", ["02/05/1953"], ["1953-02-05"]),
        ("DOB (YY-MM-DD)", ["12-03-10"], ["2012-03-10"]),
        ("DOB (YYYY-DD-MM)", ["1953-02-05"], ["1953-05-02"]),
        ("DOB (YYYY-MM-DD)", ["04/03/10"], ["!day first"]),
        ("DOB (YYYY-MM-DD)", ["04/03/10", "31/12/50"], ["2010-03-04", "1950-12-31"]),
        (
            "DOB (DD/MM/YYYY)",
            ["02/05/1953", "07/21/1962", "07/22/1962", "07/23/1962"],
            ["!day first", *["!does not fit"] * 3],
        ),
    ],
)
def test_birth_date_column_context(heading, values, expected):
    assert_matches(parse_dates(values, heading), expected)


def test_date_order_not_inferred_from_one_of_many():
    values = [f"02/05/{year}" for year in range(1950, 1970)]
    assert_matches(parse_dates([*values, "07/21/1962"]), [*["!day first"] * 20, "1962-07-21"])


@pytest.mark.parametrize(
    ("order", "expected"), [("dmy", "1947-03-04"), ("mdy", "1947-04-03"), ("serial", "2010-06-18")]
)
def test_chosen_order_resolves_five_digits(order, expected):
    assert parse_dates(["40347"], date_order=DateOrder(order)) == [expected]


def test_chosen_order_overrides_heading():
    order = DateOrder.MONTH_FIRST
    assert parse_dates(["02/05/1953"], "DOB (DD/MM/YYYY)", date_order=order) == ["1953-02-05"]


def test_typed_dates_swapped_by_spreadsheet():
    values = [date(1953, 2, 5), date(1953, 5, 5), "21/07/1962"]
    assert_matches(
        parse_dates(values, build_file=build_xlsx), ["!swapped", "1953-05-05", "1962-07-21"]
    )
    assert parse_dates([*values, date(1950, 1, 31)], build_file=build_xlsx)[0] == "1953-02-05"


@pytest.mark.slow
@given(birth_date=BIRTH_DATES, date_format=st.sampled_from(list(ORDERED_FORMATS)))
def test_birth_date_round_trip_with_order(birth_date, date_format):
    order = DateOrder(ORDERED_FORMATS[date_format])
    assert parse_dates([birth_date.strftime(date_format)], date_order=order) == [str(birth_date)]


@pytest.mark.parametrize("date_format", [*ORDERED_FORMATS, "%-d%m%y", "%-m%d%y", "serial"])
@given(birth_dates=st.lists(BIRTH_DATES, min_size=1, max_size=5))
def test_birth_date_never_misread_without_order(birth_dates, date_format):
    texts = [
        str((value - dates.DEFAULT_EPOCH).days)
        if date_format == "serial"
        else value.strftime(date_format)
        for value in birth_dates
    ]
    for result, birth_date in zip(parse_dates(texts), birth_dates, strict=True):
        assert result == str(birth_date) or "Choose the order of dates" in result
