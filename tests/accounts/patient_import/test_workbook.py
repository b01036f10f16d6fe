"""Reading XLSX workbooks."""

from datetime import date, datetime

import pytest
from django.core.exceptions import ValidationError
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from accounts.patient_import.number_formats import format_number
from tests.support.patient_lists import (
    assert_matches,
    build_workbook,
    build_xlsx,
    build_zip,
    preview_file,
    replace_in_sheet,
    save_workbook,
    summarize_rows,
)

HEADER = ["Name", "DOB", "Height", "MRN"]
ROW = ["Test One", date(1950, 12, 31), 162.5, 417]
EXPECTED = ("Test One", "1950-12-31", 162.5, "417")
OLE_HEADER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def append_to_sheet(xml):
    return replace_in_sheet(build_xlsx([HEADER, ROW]), b"</sheetData>", xml + b"</sheetData>")


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (417, "00000", "00417"),
        (417.0, "General", "417"),
        (1234567, "00000", "1234567"),
        (417, '"H"00000', "H00417"),
        (9990000001, r"000\ 000\ 0000", "999 000 0001"),
        (9990000001, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(999) 000-0001"),
        (40347, r"00\/00\/00", "04/03/47"),
        (10233, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"_);_(@_)', "10233"),
        (1.725, "0.00", "1.725"),
        (64.5, '0.0" in"', "64.5 in"),
        (64, 'General" in"', "64 in"),
        (1.72, "0%", "172%"),
        (123456789012, "General", "123456789012"),
        (123456789012, "0.00E+00", "123456789012"),
        (123457000000, "0.00E+00", "1.23457E+11"),
        (1234567890123450, "0", "1.23457E+15"),
    ],
)
def test_format_number(value, number_format, expected):
    assert format_number(value, number_format) == expected


@pytest.mark.parametrize(
    ("address", "value", "number_format", "expected"),
    [
        ("D2", 417, "00000", (*EXPECTED[:3], "00417")),
        ("D2", date(2020, 3, 12), "d-mmm", "!into the date"),
        ("B2", datetime.fromisoformat("1950-12-31T23:00"), "m/d/yy h:mm", EXPECTED),
        ("B2", 18628, "General", EXPECTED),
        ("B2", date(1950, 12, 1), "mmm-yy", "!is not a date"),
        ("B2", 1950, "dd/mm/yyyy", "!over 120 years"),
        ("C2", date(2020, 5, 8), "d-mmm", "!is not a height"),
        ("C2", "#DIV/0!", "General", "!spreadsheet error"),
        ("C2", "=100+62.5", "General", "!no stored result"),
        ("A2", "Test_x000D_\nOne", "General", EXPECTED),
        ("F2", "a note beside the table", "General", EXPECTED),
    ],
)
def test_workbook_typed_cell(address, value, number_format, expected):
    workbook = build_workbook([HEADER, ROW])
    workbook.active[address] = value
    workbook.active[address].number_format = number_format
    assert_matches(summarize_rows(save_workbook(workbook)), [expected])


def test_workbook_formula_with_stored_result():
    data = build_xlsx([HEADER, ["Test Two", *ROW[1:3], 1], [*ROW[:2], "=100+62.5", 417]])
    assert summarize_rows(replace_in_sheet(data, b"<v />", b"<v>162.5</v>"))[1] == EXPECTED


def test_workbook_1904_date_system():
    serial = (date(1950, 12, 31) - date(1904, 1, 1)).days
    workbook = build_workbook([HEADER, ROW, ["Test Two", serial, 170, 2]])
    workbook.epoch = CALENDAR_MAC_1904
    assert [row[1] for row in summarize_rows(save_workbook(workbook))] == ["1950-12-31"] * 2


def test_workbook_merged_title():
    workbook = build_workbook([["Patient list"], HEADER, ROW])
    workbook.active.merge_cells("A1:D1")
    (row,) = preview_file(save_workbook(workbook)).rows
    assert (row.number, row.name) == (3, "Test One")


def test_workbook_sheet_selection():
    workbook = build_workbook([["Read me"]])
    workbook.create_sheet("Template").append(HEADER)
    for name in ("Hidden", "Current", "Waiting"):
        sheet = workbook.create_sheet(name)
        sheet.append(HEADER)
        sheet.append([name, *ROW[1:]])
    workbook["Hidden"].sheet_state = "hidden"
    data = save_workbook(workbook)
    preview = preview_file(data)
    assert [row.name for row in preview.rows] == ["Current"]
    assert "and not: Sheet, Template, Waiting" in preview.assumptions[0].message
    assert summarize_rows(data, sheet_name="Waiting")[0][0] == "Waiting"
    with pytest.raises(ValidationError, match="no visible sheet “Hidden”"):
        preview_file(data, sheet_name="Hidden")


@pytest.mark.parametrize("dimension", [b"A1", b"A1:XFD1048576"])
def test_workbook_declared_dimension_ignored(dimension):
    data = replace_in_sheet(build_xlsx([HEADER, ROW]), b"A1:D2", dimension)
    assert summarize_rows(data) == [EXPECTED]


REJECTED_FILES = {
    "xls": (lambda: OLE_HEADER, r"\.xls format"),
    "encrypted": (lambda: OLE_HEADER + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    "ods": (lambda: build_zip({"content.xml": ""}), r"\.ods format"),
    "xlsb": (lambda: build_zip({"xl/workbook.bin": ""}), r"\.xlsb format"),
    "docx": (lambda: build_zip({"word/document.xml": ""}), "not a workbook"),
    "truncated": (lambda: build_xlsx([HEADER, ROW])[:-200], "damaged"),
    "malformed": (lambda: append_to_sheet(b"<row>"), "damaged"),
    "entity": (
        lambda: replace_in_sheet(
            build_xlsx([HEADER, ROW]), b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'
        ),
        "damaged",
    ),
    "compression bomb": (lambda: append_to_sheet(b" " * 5_000_000), "too large"),
    "cell bomb": (lambda: append_to_sheet(b"<row>" + b"<c/>" * 150_000 + b"</row>"), "too large"),
    "distant row": (lambda: append_to_sheet(b'<row r="2000000000"><c/></row>'), "too large"),
    "distant column": (
        lambda: append_to_sheet(b'<row r="3"><c r="XFD3"><v>1</v></c></row>'),
        "over 250 columns",
    ),
}


@pytest.mark.parametrize("kind", REJECTED_FILES)
def test_workbook_rejected(kind):
    build_file, message = REJECTED_FILES[kind]
    with pytest.raises(ValidationError, match=message):
        preview_file(build_file())
