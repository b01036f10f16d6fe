"""The import_patients command."""

import json
import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from accounts.models import AuditEvent, Mail, Patient

LIST = (
    "Name,DOB,Height,MRN,Email\nTést One,1950-12-31,162,1,a@example.org\nTest Two,1947-03-04,,2,\n"
)


@pytest.fixture
def run_import(tmp_path, capsys):
    def run_command(text, *arguments, encoding="utf-8"):
        path = tmp_path / "list.csv"
        path.write_text(text, encoding)
        call_command("import_patients", str(path), *arguments)
        return capsys.readouterr()

    return run_command


@pytest.mark.slow
def test_dry_run_in_empty_home(tmp_path):
    path = tmp_path / "list.csv"
    path.write_text(LIST + "Test Three,never,170,3,", "utf-8")
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    result = subprocess.run(
        [sys.executable, "-m", "portal", "manage", "import_patients", path, "--dry-run"],
        env=environment | {"GAIT_HOME": str(tmp_path / "home"), "LC_ALL": "C"},
        capture_output=True,
        text=True,
        check=True,
    )
    lines = result.stdout.splitlines()
    assert lines[0] == (
        '{"name": "T\\u00e9st One", "birth_date": "1950-12-31", "height_cm": 162.0, '
        '"record_number": "1", "errors": []}'
    )
    _first, second, third = map(json.loads, lines)
    assert (second["height_cm"], second["errors"]) == (None, [])
    assert third["errors"][0].startswith("Row 4: DOB:")
    assert "Column D 'MRN': record_number" in result.stderr
    assert not (tmp_path / "home/postgres/PG_VERSION").exists()


def test_dry_run_reports_stored_patient(run_import, clinic):
    output = run_import(LIST.replace(",2,", ",R-1,"), "--dry-run")
    assert "already here" in json.loads(output.out.splitlines()[1])["errors"][0]
    assert Patient.objects.count() == 2


def test_options_override_proposal(run_import, db):
    output = run_import(
        "Wer,DOB,Height,MRN,NHS number\nЮлия,04/03/1948,67,1,999",
        *("--dry-run", "--column", "name=wer", "--column", "record_number=E"),
        *("--date-order", "mdy", "--height-unit", "in", "--encoding", "windows-1251"),
        encoding="cp1251",
    )
    assert list(json.loads(output.out).values()) == [
        "Юлия",
        "1948-04-03",
        170.2,
        "999",
        [],
    ]


@pytest.mark.parametrize(("arguments", "mail_count"), [((), 0), (("--invite",), 1)])
def test_import_is_stored_and_audited(run_import, clinic, arguments, mail_count):
    run_import(LIST, "--team", "other_team", *arguments)
    patients = Patient.objects.filter(care_team__name="other_team", record_number__in=["1", "2"])
    event = AuditEvent.objects.get(what="import_patients")
    assert len(patients) == 2
    assert set(event.patients) == {patient.pk for patient in patients}
    assert Mail.objects.count() == mail_count


def test_import_with_skipped_rows(run_import, clinic):
    with pytest.raises(CommandError, match="Rows skipped: 1") as raised:
        run_import(LIST + "Test Three,never,170,3,", "--team", "team")
    assert (raised.value.returncode, Patient.objects.count()) == (3, 4)


@pytest.mark.parametrize(
    ("arguments", "encoding", "message"),
    [
        ((), "utf-8", "--team must name exactly one"),
        (("--team", "team"), "cp1252", "not Unicode"),
        (("--encoding", "rot13"), "utf-8", "unknown text encoding"),
        (("--column", "weight=A"), "utf-8", "expected FIELD=COLUMN"),
        (("--column", "name=Wer"), "utf-8", "matches 0 of the columns"),
        (("--column", "birth_date="), "utf-8", r"Date of birth\. \(--column\)"),
    ],
)
def test_import_rejected(run_import, clinic, arguments, encoding, message):
    with pytest.raises(CommandError, match=message):
        run_import(LIST, *arguments, encoding=encoding)
    assert Patient.objects.count() == 2
