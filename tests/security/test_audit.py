"""The audit trail and emergency access."""

from datetime import timedelta

import pytest
from django.db import DatabaseError, connection, transaction
from django.utils import timezone
from knox.models import AuthToken

from accounts.models import AuditEvent
from tests.support.auth import create_signed_in_client
from tests.support.queue import run_queued_tasks

EMERGENCY_ACCESS_DATA = {
    "record_number": "r-1",
    "birth_date": "1970-06-01",
    "reason": "Covering the ward",
}


def get_latest_event(patient):
    """Return the action and staff email of the newest audit event about `patient`."""
    event = AuditEvent.objects.filter(patients__contains=[patient.pk]).first()
    return event.action, event.staff_email


@pytest.mark.slow
def test_audit_classifies_each_kind_of_access(clinic, clinician_client, assessed_recording):
    client = clinician_client
    patient_url = clinic.patient.get_absolute_url()
    assert get_latest_event(clinic.patient) == ("change", "")
    for expected_action, send_request in (
        ("read", lambda: client.get(patient_url)),
        ("list", lambda: client.post("/patients/", {"q": "test"}, follow=True)),
        ("download", lambda: client.get(f"/api/recordings/{assessed_recording.pk}/files/video/")),
        ("change", lambda: client.post(f"{patient_url}add/note/", {"text": "Seen today"})),
        ("read", lambda: client.get("/api/assessments/")),
        ("download", lambda: client.get("/api/export/csv/").getvalue()),
    ):
        send_request()
        assert get_latest_event(clinic.patient) == (expected_action, clinic.clinician.email)
    assert not AuditEvent.objects.filter(patients__contains=[clinic.other_patient.pk])


def test_audit_attributes_token_request_to_its_owner(client, clinic):
    _, token = AuthToken.objects.create(clinic.other_clinician)
    client.get(f"/api/patients/{clinic.patient.pk}/", headers={"Authorization": f"Token {token}"})
    assert get_latest_event(clinic.patient) == ("refusal", clinic.other_clinician.email)


@pytest.mark.parametrize(
    "statement", ["UPDATE {} SET action = 'read'", "DELETE FROM {}", "TRUNCATE {}"]
)
def test_audit_table_is_append_only(clinician_client, statement):
    with pytest.raises(DatabaseError, match="only ever added"), transaction.atomic():
        connection.cursor().execute(statement.format("accounts_auditevent"))
    assert AuditEvent.objects.get().action == "sign_in"


def test_audit_failure_blocks_read_and_rolls_back_write(clinic, clinician_client, monkeypatch):
    monkeypatch.setattr("accounts.services.audit.record_event", lambda *_, **__: 1 / 0)
    clinician_client.raise_request_exception = False
    url = clinic.patient.get_absolute_url()
    response = clinician_client.get(url)
    assert response.status_code == 500
    assert "Test Patient" not in response.text
    assert clinician_client.post(f"{url}add/note/", {"text": "Seen today"}).status_code == 500
    assert not clinic.patient.notes.exists()


def test_audit_trail_is_searchable_by_admin_and_visible_to_patient(
    clinic, clinician_client, patient_client
):
    url = clinic.patient.get_absolute_url()
    clinician_client.get(url)
    create_signed_in_client(clinic.other_clinician).get(url)
    privacy_page = patient_client.get(f"{url}privacy/").text
    assert clinic.clinician.email in privacy_page
    assert clinic.other_clinician.email not in privacy_page

    admin_client = create_signed_in_client(clinic.admin)

    def search_events(**filters):
        events = admin_client.post("/admin/accounts/auditevent/", filters).context["events"]
        return [(event.action, event.role) for event in events]

    assert search_events(patient="r-1") == [
        ("read", "patient"),
        ("refusal", "clinician"),
        ("read", "clinician"),
    ]
    own_events = search_events(patient=str(clinic.patient.pk), who="Patient@example.org")
    assert own_events == [("read", "patient")]
    assert search_events(action="refusal") == [("refusal", "clinician")]
    assert search_events(patient="other_R-1") == []
    assert search_events(until="2001-01-01") == []


def test_audit_records_care_team_change(client, clinic):
    client.force_login(clinic.admin)
    team = clinic.patient.care_team
    data = {"name": team.name, "clinicians": clinic.other_clinician.pk}
    client.post(f"/admin/accounts/careteam/{team.pk}/change/", data)
    event = AuditEvent.objects.first()
    assert (event.about, event.what) == (team.pk, "care team: changed clinicians")
    assert AuditEvent.objects.filter(
        what=f"care team: requested for {clinic.other_clinician.email}"
    )


@pytest.mark.slow
def test_emergency_access_is_read_only_reported_and_expires(
    clinic, assessed_recording, patient_client, clinician_client, mailoutbox
):
    outside_client = create_signed_in_client(clinic.other_clinician)
    url = clinic.patient.get_absolute_url()
    for invalid_data in ({"birth_date": "1970-06-02"}, {"reason": ""}):
        outside_client.post("/emergency/", EMERGENCY_ACCESS_DATA | invalid_data)
        assert outside_client.get(url).status_code == 404
    mailoutbox.clear()

    overview = outside_client.post("/emergency/", EMERGENCY_ACCESS_DATA, follow=True)
    assert "Emergency access" in overview.text
    assert "Edit details" not in overview.text
    video_url = f"/api/recordings/{assessed_recording.pk}/files/video/"
    assert outside_client.get(video_url).status_code == 200
    for write_path in ("add/note/", "hand-over/", "erase/", "download/", "edit/"):
        assert outside_client.post(url + write_path, {"text": "x"}).status_code == 404

    run_queued_tasks()
    assert sorted(mail.to[0] for mail in mailoutbox) == [clinic.admin.email, clinic.clinician.email]
    assert AuditEvent.objects.get(action="emergency").patients == [clinic.patient.pk]
    assert "Opened in an emergency" in clinician_client.get("/").text
    assert "Covering the ward" in patient_client.get(f"{url}privacy/").text
    admin_client = create_signed_in_client(clinic.admin)
    changelist_url = "/admin/accounts/emergencyaccess/"
    assert "Covering the ward" in admin_client.get(changelist_url).text
    assert admin_client.get(f"{changelist_url}?patient__name=x").status_code == 400

    clinic.patient.emergencies.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert outside_client.get(url).status_code == 404
