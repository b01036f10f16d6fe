"""Build CSV and XLSX patient lists, and summarize how the importer reads them."""

import csv
import io
import zipfile

import openpyxl

from accounts.patient_import.columns import propose_mapping
from accounts.patient_import.preview import build_preview
from accounts.patient_import.table import read_table


def preview_file(data, *, encoding="", sheet_name="", **options):
    content = data if isinstance(data, bytes) else data.encode()
    table = read_table(content, encoding=encoding, sheet_name=sheet_name)
    return build_preview(table, propose_mapping(table), **options)


def summarize_rows(data, **options):
    """Return each row as (name, ISO birth date, height, record number), or as its errors."""
    return [
        " ".join(error.message for error in row.errors)
        or (row.name, row.birth_date.isoformat(), row.height_cm, row.record_number)
        for row in preview_file(data, **options).rows
    ]


def build_csv(rows, delimiter=","):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows(rows)
    return output.getvalue()


def build_workbook(rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook


def save_workbook(workbook):
    output = io.BytesIO()
    workbook.save(output)
    return output.getvalue()


def build_xlsx(rows):
    return save_workbook(build_workbook(rows))


def build_zip(parts):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return output.getvalue()


def replace_in_sheet(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = parts["xl/worksheets/sheet1.xml"]
    assert old in sheet
    return build_zip(parts | {"xl/worksheets/sheet1.xml": sheet.replace(old, new)})


def assert_matches(actual_values, expected_values):
    """Compare the lists. An expected string that starts with "!" is part of an error message."""
    assert len(actual_values) == len(expected_values)
    for actual, expected in zip(actual_values, expected_values, strict=True):
        if isinstance(expected, str) and expected.startswith("!"):
            assert expected[1:] in str(actual)
        else:
            assert actual == expected
