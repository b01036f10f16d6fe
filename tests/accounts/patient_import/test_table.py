"""Reading a file into a table."""

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from accounts.patient_import.table import read_table
from tests.support.patient_lists import (
    assert_matches,
    build_csv,
    build_xlsx,
    preview_file,
    summarize_rows,
)

HEADER = ["Name", "DOB", "Height", "MRN"]
FIRST = ["Tést Öne", "1950-12-31", "162.6", "007"]
SECOND = ["Test Two", "1947-03-04", "180", "A-2"]
EXPECTED = [("Tést Öne", "1950-12-31", 162.6, "007"), ("Test Two", "1947-03-04", 180, "A-2")]
TEXT = build_csv([HEADER, FIRST, SECOND])
LAYOUTS = {
    "title": [["Patient list; Ward 2, 2026"], [], HEADER, FIRST, SECOND],
    "title naming a clinician": [
        ["", "Consultant list"],
        *(["", *r] for r in (HEADER, FIRST, SECOND)),
    ],
    "metadata": [["Name:", "Export"], ["Date:", "2026-01-02"], HEADER, FIRST, SECOND],
    "many titles": [*[["Note"]] * 60, HEADER, FIRST, SECOND],
    "blank rows and rules": [HEADER, ["---"] * 4, FIRST, [" "], SECOND, [""] * 4],
    "repeated pages": [["List"], HEADER, FIRST, ["List"], HEADER, SECOND],
    "patient above the header": [FIRST, HEADER, SECOND],
    "group row": [["Identity", "", "Clinical", ""], HEADER, FIRST, SECOND],
    "units row": [
        HEADER,
        ["", "mm/dd/yyyy", "(in)", ""],
        ["Tést Öne", "12/31/1950", "64", "007"],
        ["Test Two", "03/04/1947", "180 cm", "A-2"],
    ],
    "merged headings": [
        ["Name", "", "DOB", "Height", "", "MRN"],
        ["First", "Last", "", "ft", "in", ""],
        ["Tést", "Öne", "1950-12-31", "5", "4", "007"],
        ["Test", "Two", "1947-03-04", "5", "10.87", "A-2"],
    ],
}


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|", "xlsx"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_table_layout(layout, delimiter):
    rows = LAYOUTS[layout]
    data = build_xlsx(rows) if delimiter == "xlsx" else build_csv(rows, delimiter)
    assert summarize_rows(data) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_encoding_and_line_end(encoding, line_end):
    assert summarize_rows(TEXT.replace("\r\n", line_end).encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1251", "Проба"), ("cp1250", "Łęst"), ("cp932", "試験"), ("mac_roman", "Tést")],
)
def test_legacy_encoding_chosen(encoding, name):
    preview = preview_file(TEXT.replace("Tést Öne", name).encode(encoding), encoding=encoding)
    assert preview.rows[0].name == name
    assert "alphabet" in preview.assumptions[0].message


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('"Ben" Sample,1950-12-31,162,1,', ('"Ben" Sample', "1950-12-31", 162, "1")),
        ('Ben "B" Sample,1950-12-31,5\'4",1,', ('Ben "B" Sample', "1950-12-31", 162.6, "1")),
        ('"Sample, Ben" , "1950-12-31" ,162,1,', ("Sample, Ben", "1950-12-31", 162, "1")),
        ('Ben,1950-12-31,162,1,"a, b\nc, d, e, f, g"', ("Ben", "1950-12-31", 162, "1")),
        ("Ben,1950-12-31,162,5,1,x", "!more cells"),
        ("Ben,1950-12-31,162,5,1,", "!more cells"),
    ],
)
def test_delimited_quoting(line, expected):
    data = f"Name,DOB,Height,MRN,Notes\n{line}\nTest Two,1947-03-04,180,A-2,"
    assert_matches(summarize_rows(data), [expected, EXPECTED[1]])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        pytest.param(b"", "is empty", id="empty"),
        pytest.param("Name,DOB,MRN\n", "no rows of patients", id="header only"),
        pytest.param(TEXT.replace("Tést", '"Tést'), "row 2, a quotation mark", id="open quote"),
        pytest.param(
            'Name,DOB,MRN,Diagnosis\nA,1950-12-31,1,"\nB,1950-12-31,2,"\n',
            "row 2, a quotation mark",
            id="ditto marks",
        ),
        pytest.param(TEXT + "MRN,Name,DOB\n3,C,1950-12-31", "second table", id="two tables"),
        pytest.param(TEXT + "a\n" * 9_999, "over 10000 rows", id="rows"),
        pytest.param(TEXT + "a," * 300, "over 250 columns", id="columns"),
        pytest.param(TEXT + "a" * 200_000, "too long", id="long cell"),
        pytest.param(TEXT.encode("utf-16-le"), "not text", id="UTF-16 without BOM"),
        pytest.param("<html><table>", "web page", id="HTML"),
        pytest.param(b"%PDF-1.7", "is a PDF", id="PDF"),
    ],
)
def test_file_rejected(data, message):
    with pytest.raises(ValidationError, match=message):
        preview_file(data)


def test_incomplete_first_row_is_not_a_units_row():
    results = summarize_rows("Name,DOB,Sex,MRN\nA,,m,\nB,1950-12-31,f,2\n\x1a")
    assert_matches(results, ["!is empty", ("B", "1950-12-31", None, "2")])


def test_table_without_header_keeps_first_row():
    table = read_table(build_csv([FIRST, SECOND], ";").encode())
    assert (table.columns[0].label, table.columns[0].values) == ("Column A", (FIRST[0], SECOND[0]))


@given(
    text=st.text(st.sampled_from("ab ,;|\"'éßЖ"), min_size=1),
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_cell_round_trip(text, delimiter, encoding):
    data = build_csv([HEADER, [text, 1, 2, 3]], delimiter).encode(encoding)
    assert read_table(data).rows[0].cells[0] == " ".join(text.split())


@given(
    rows=st.lists(
        st.lists(st.text("0159²½٣ ./-'\"eEmft+T:", max_size=10), min_size=4, max_size=4),
        min_size=1,
        max_size=20,
    )
)
def test_arbitrary_cells_give_values_or_errors(rows):
    for row in preview_file(build_csv([HEADER, FIRST, *rows])).rows:
        assert row.errors or (row.name and row.birth_date and row.record_number)
