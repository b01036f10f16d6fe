"""The patient import page."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from threading import Barrier

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from accounts.models import AuditEvent, HeightMeasurement, Patient
from accounts.services import patient_import as service
from accounts.views import patient_import
from tests.factories import CareTeamFactory
from tests.support.patient_lists import build_workbook, save_workbook
from tests.support.queue import run_queued_tasks

URL = "/patients/import/"
HEADER = "Name,Date of birth,Sex,Height,Record number,Email\n"
PATIENT_LIST = (
    HEADER + "Tést Öne,1950-02-28,female,172,007,one@example.org\nTest Two,1948-03-04,m,,A-2,\n"
)


@pytest.fixture
def upload_list(client, clinic):
    client.force_login(clinic.clinician)

    def upload_file(data):
        content = data if isinstance(data, bytes) else data.encode()
        return client.post(URL, {"file": SimpleUploadedFile("list.csv", content)})

    return upload_file


def get_form_data(page):
    """Return what a browser would submit, without JavaScript."""
    form = BeautifulSoup(page.text, "html.parser").select_one("main form")
    data = {tag["name"]: tag.get("value", "") for tag in form.select("[type=hidden], [checked]")}
    for select in form.select("select"):
        option = select.select_one("[selected]") or select.option
        data[select["name"]] = option["value"]
    return data


def submit_form(page, **changes):
    return page.client.post(URL, get_form_data(page) | changes, follow=True)


def get_imported_patients():
    return Patient.objects.filter(films_at_home=False).order_by("record_number")


def test_import_adds_only_after_confirmation(upload_list, clinic):
    page = upload_list(PATIENT_LIST)
    assert not get_imported_patients()
    assert "2 patients were added" in submit_form(page, add="").text
    fields = ("name", "birth_date", "sex", "height_cm", "record_number", "user__email", "care_team")
    team_id = clinic.clinician.care_teams.get().pk
    assert list(get_imported_patients().values_list(*fields)) == [
        ("Tést Öne", date(1950, 2, 28), "female", 172, "007", "one@example.org", team_id),
        ("Test Two", date(1948, 3, 4), "male", None, "A-2", None, team_id),
    ]
    heights = HeightMeasurement.objects.filter(patient__in=get_imported_patients())
    assert [height.height_cm for height in heights] == [172]
    event = AuditEvent.objects.get(action="change")
    assert set(event.patients) == {patient.pk for patient in get_imported_patients()}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("A,04/03/1948,m,180,N-1,", "day first or month first"),
        ("A,1948-03-04,m,180,r-1,", "already here"),
        ("A,1948-03-04,m,180,a-2,", "Row 3 has the same record number"),
        ("A,1948-03-04,m,180,N-1,ONE@example.org", "Row 2 has the same email"),
        ("A,1948-03-04,m,180,N-1,admin@example.org", "Another account"),
    ],
)
def test_import_skips_invalid_row(upload_list, line, message):
    page = upload_list(PATIENT_LIST + line)
    assert re.search(f'<th scope="row">4</th>.*{message}', page.text)
    assert "2 patients were added" in submit_form(page, add="").text


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"PK\x03\x04", "damaged"), (b"", "is empty"), (b"a" * 1_800_001, "larger than")],
    ids=["damaged", "empty", "large"],
)
def test_import_unreadable_file(upload_list, data, message):
    assert message in upload_list(data).text


def test_import_with_changed_columns_and_formats(upload_list):
    page = upload_list("Кто,Когда,Рост,Номер\nЮлия,04/03/1948,67,N-1".encode("cp1251"))
    page = submit_form(page, encoding="cp1251")
    assert "No column is chosen for: Name, Date of birth, Record number" in page.text
    assert "Когда" in page.text
    fields = ("name", "birth_date", "height", "record_number")
    page = submit_form(page, **{f"column_{index}": field for index, field in enumerate(fields)})
    assert "One row will be skipped" in page.text
    submit_form(submit_form(page, date_order="mdy", height_unit="in"), add="")
    patient = get_imported_patients().get()
    assert (patient.name, patient.birth_date, patient.height_cm) == (
        "Юлия",
        date(1948, 4, 3),
        170.2,
    )


def test_import_rejects_two_columns_for_one_field(upload_list):
    page = submit_form(upload_list(PATIENT_LIST), column_5="name", add="")
    assert "are both chosen for Name" in page.text
    assert not get_imported_patients()


@pytest.mark.parametrize(
    "change", [{"date_order": "mdy"}, {"column_3": ""}, {"column_5": "diagnosis"}]
)
def test_import_previews_again_after_change(upload_list, change):
    page = submit_form(
        upload_list(HEADER + "A,04/03/1948,m,180,N-1,a@example.org"), date_order="dmy"
    )
    page = submit_form(page, add="", **change)
    assert "Check the new preview" in page.text
    assert not get_imported_patients()
    assert "1 patient was added" in submit_form(page, add="").text


def test_import_other_sheet_gets_own_proposal(upload_list):
    workbook = build_workbook([["Name", "DOB", "MRN"], ["A", date(1950, 1, 2), 1]])
    sheet = workbook.create_sheet("Second")
    sheet.append(["MRN", "Name", "DOB"])
    sheet.append([2, "B", date(1950, 1, 2)])
    submit_form(submit_form(upload_list(save_workbook(workbook)), sheet="Second"), add="")
    assert list(get_imported_patients().values_list("name", "record_number")) == [("B", "2")]


def test_import_with_several_teams(upload_list, clinic):
    team = CareTeamFactory(clinicians=[clinic.clinician])
    page = upload_list(PATIENT_LIST)
    assert "errorlist" not in page.text
    for team_id in ("", clinic.other_clinician.care_teams.get().pk):
        assert "errorlist" in submit_form(page, add="", care_team=team_id).text
    submit_form(submit_form(page, care_team=team.pk), add="")
    assert team.patients.count() == 2


def test_import_invites_only_on_request(upload_list, mailoutbox):
    submit_form(upload_list(PATIENT_LIST), add="")
    submit_form(
        upload_list(HEADER + "A,1948-03-04,m,180,N-1,a@example.org"), add="", send_invitations="on"
    )
    run_queued_tasks()
    assert [mail.to for mail in mailoutbox] == [["a@example.org"]]


def test_import_repeated_adds_nobody(upload_list):
    page = upload_list(PATIENT_LIST)
    submit_form(page, add="")
    assert "2 rows will be skipped" in submit_form(page, add="").text
    assert get_imported_patients().count() == 2


def test_import_lists_corrections_before_stored_patients(upload_list, monkeypatch):
    submit_form(upload_list(PATIENT_LIST), add="")
    monkeypatch.setattr(patient_import, "_MAX_DISPLAYED_ERROR_ROWS", 1)
    page = upload_list(PATIENT_LIST + "A,never,m,180,N-1,")
    assert "3 rows will be skipped" in page.text
    assert [row.number for row in page.context["displayed_error_rows"]] == [4]


def test_import_conflict_after_recheck(upload_list, clinic, monkeypatch):
    page = upload_list(PATIENT_LIST)

    def take_record_number(rows):
        Patient.objects.filter(record_number="R-1").update(record_number="A-2")
        return []

    monkeypatch.setattr(service, "find_stored_conflicts", take_record_number)
    assert "have just been added" in submit_form(page, add="").text
    assert not get_imported_patients()


@pytest.mark.slow
def test_import_concurrent_submissions(committed_db, upload_list, clinic, monkeypatch):
    clinic.clinician.care_teams.clear()
    data = get_form_data(upload_list(PATIENT_LIST)) | {"add": ""}
    clients = [Client(), Client()]
    for client in clients:
        client.force_login(clinic.clinician)
    barrier = Barrier(len(clients), timeout=60)

    def import_after_barrier(**arguments):
        barrier.wait()
        service.import_as_clinician(**arguments)

    def post_form(client):
        try:
            return client.post(URL, data).status_code
        finally:
            connection.close()

    monkeypatch.setattr(patient_import, "import_as_clinician", import_after_barrier)
    with ThreadPoolExecutor() as executor:
        assert sorted(executor.map(post_form, clients)) == [200, 302]
    assert get_imported_patients().count() == 2
    assert clinic.clinician.care_teams.count() == 1
