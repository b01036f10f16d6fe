"""The proposed mapping of columns to fields."""

import pytest
from django.core.exceptions import ValidationError

from tests.support.patient_lists import assert_matches, preview_file, summarize_rows


@pytest.mark.parametrize(
    ("headings", "cells", "expected"),
    [
        ("Name,First name", "Example,Ada", "Ada Example"),
        ("Name,First name", "Ada Example,Ada Marie", "Ada Example"),
        ("Name,First name", "Test,Test", "Test Test"),
        ("Name,Surname", "Ada,Example", "Ada Example"),
        ("Name,Surname", '"EXAMPLE, Ada",Example', "EXAMPLE, Ada"),
        ("Name,Surname", "55,Example", "!not a name"),
        ("Last,Middle,First", "Example,B,Ada", "Ada B Example"),
        ("Name (last),Name (first)", "Example,Ada", "Ada Example"),
        ("Patient's forename,PatientSurname", "Ada,Example", "Ada Example"),
        ("PT_FNAME,PT_LNAME", "Ada,Example", "Ada Example"),
        ("Nom,Prénom", "Example,Ada", "Ada Example"),
        ("First and last name", "Ada Example", "Ada Example"),
        ("Patient #,Surname", "55,Example", "Example"),
        ("Patient,Surname", "P-55,Example", "Example"),
        ("Patient", "Ada Example", "Ada Example"),
        ("Name,Last", "Ada Example,2020-01-01", "Ada Example"),
        ("Name (next of kin),Name (maiden),Name", "Ben,Sample,Ada Example", "Ada Example"),
    ],
)
def test_name_columns(headings, cells, expected):
    (result,) = summarize_rows(f"{headings},DOB,MRN\n{cells},1950-12-31,1")
    assert_matches([result if isinstance(result, str) else result[0]], [expected])


@pytest.mark.parametrize(
    ("headings", "rows"),
    [
        ("NHS number,Hospital number", ["999 000 0001,H1"]),
        ("ID,MRN", ["1,H1"]),
        ("No.,Patient #", ["1,H1"]),
        ("MRN,Chart no", [",H1"]),
        ("Clinic ID,Patient ID", ["C,H1", "C,H2"]),
        ("Patient", ["H1"]),
    ],
)
def test_record_number_columns(headings, rows):
    data = "\n".join([f"Name,DOB,{headings}", *(f"A,1950-12-31,{row}" for row in rows)])
    assert summarize_rows(data)[0] == ("A", "1950-12-31", None, "H1")


def test_competing_columns_are_reported():
    preview = preview_file("Name,DOB,MRN,Height,Gender,Patient Sex\nA,1950-12-31,1,170,Man,F")
    assert preview.rows[0].sex == "female"
    assert [assumption.message for assumption in preview.assumptions] == [
        "Sex is taken from “Patient Sex” (F), and not from “Gender” (E)."
    ]


@pytest.mark.parametrize(
    "header", ["Name,DOB,MRN,Email (GP)", "Patient,,,Next of kin\nName,DOB,MRN,Email"]
)
def test_third_party_email_is_not_proposed(header):
    (row,) = preview_file(f"{header}\nA,1950-12-31,1,kin@example.org").rows
    assert (row.email, row.errors) == ("", [])


@pytest.mark.parametrize(
    ("header", "missing"),
    [("Name,Admitted,MRN", "Date of birth"), ("First name,DOB,#", "Last name, Record number")],
)
def test_required_column_missing(header, missing):
    with pytest.raises(ValidationError, match=f"No column is chosen for: {missing}"):
        preview_file(f"{header}\nA,1950-12-31,1")
