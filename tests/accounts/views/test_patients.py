"""The views that create and edit a patient."""

import pytest
from django.test import Client

from accounts.models import Patient
from tests.factories import CareTeamFactory, UserFactory
from tests.support.queue import run_queued_tasks
from tests.support.text import extract_link

DETAILS = {
    "name": "<b>Ωmega</b> O'Test",
    "birth_date": "1950-02-28",
    "sex": "male",
    "height_cm": "181.5",
    "record_number": "N-7",
    "email": "New@Example.org",
}
NEW_PASSWORD = {"new_password1": "a long walk home", "new_password2": "a long walk home"}


@pytest.fixture
def add_patient(client, clinic):
    client.force_login(clinic.clinician)
    return lambda **changes: client.post("/patients/new/", DETAILS | changes, follow=True)


def accept_invitation(link):
    """Set a password through `link`. Return the response, or None if the link is invalid."""
    client = Client()
    form_url = client.get(link).headers.get("Location")
    return form_url and client.post(form_url, NEW_PASSWORD, follow=True)


def test_create_patient_sends_single_use_invitation_and_escapes_name(
    add_patient, clinic, mailoutbox
):
    assert "&lt;b&gt;Ωmega" in add_patient().text
    run_queued_tasks()
    (mail,) = mailoutbox
    assert mail.to == ["new@example.org"]
    assert "mega" not in mail.subject + mail.body
    assert "Ωmega" in accept_invitation(extract_link(mail.body)).text
    assert not accept_invitation(extract_link(mail.body))
    assert Patient.objects.get(record_number="N-7").care_team == clinic.patient.care_team


def test_create_patient_without_email_creates_no_user(add_patient, mailoutbox):
    add_patient(email="")
    run_queued_tasks()
    assert Patient.objects.get(record_number="N-7").user is None
    assert not mailoutbox


def test_edit_patient_with_new_email_ends_previous_access(add_patient, client, mailoutbox):
    add_patient()
    run_queued_tasks()
    wrong_recipient_client = accept_invitation(extract_link(mailoutbox[0].body)).client
    patient_url = Patient.objects.get(record_number="N-7").get_absolute_url()
    client.post(patient_url + "edit/", DETAILS | {"email": "right@example.org"})
    run_queued_tasks()
    assert wrong_recipient_client.get(patient_url).status_code == 302
    assert mailoutbox[1].to == ["right@example.org"]


def test_edit_patient_with_new_height_keeps_user(add_patient, client, mailoutbox):
    add_patient()
    patient = Patient.objects.get(record_number="N-7")
    client.post(patient.get_absolute_url() + "edit/", DETAILS | {"height_cm": "171"})
    run_queued_tasks()
    assert Patient.objects.get(user=patient.user).height_cm == 171
    assert len(mailoutbox) == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"height_cm": "1.81"}, "greater than or equal to 50"),
        ({"birth_date": "2999-01-01"}, "between 1900 and today"),
        ({"record_number": "r-1"}, "Another patient has this record number"),
        ({"email": "CLINICIAN@example.org"}, "Another account uses this address"),
    ],
)
def test_create_patient_with_invalid_field_saves_nothing(add_patient, changes, message):
    assert message in add_patient(**changes).text
    assert Patient.objects.count() == 2


def test_create_patient_accepts_only_own_teams(add_patient, clinic):
    second_team = CareTeamFactory(clinicians=[clinic.clinician])
    assert "valid choice" in add_patient(care_team=clinic.other_patient.care_team.pk).text
    add_patient(care_team=second_team.pk)
    assert second_team.patients.count() == 1


def test_create_patient_without_team_creates_team(client, clinic):
    client.force_login(UserFactory())
    assert "N-7" in client.post("/patients/new/", DETAILS, follow=True).text
    assert Patient.objects.get(record_number="N-7").care_team.clinicians.count() == 1
