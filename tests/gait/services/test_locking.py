"""Concurrent requests, each on its own connection, that acquire a lock in a chosen order."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.utils import timezone

from accounts.models import Mail, Patient, User
from accounts.services.patient_locks import lock_patient
from gait.models import Alert, AlertReason, Goal, Note, Recording, SharedReport, Upload, WalkRequest
from gait.services import uploads
from gait.services.erasure import request_erasure
from gait.storage import get_storage
from tests.support.auth import create_signed_in_client
from tests.support.forms import read_form
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("committed_db")]


def count_blocked_connections():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(DISTINCT pid) FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()[0]


def send_and_disconnect(request):
    try:
        return request()
    finally:
        connection.close()


def run_behind_lock(acquire_lock, *requests, while_blocked=lambda: None):
    """Queue `requests` in order behind `acquire_lock`, release it, and return their responses."""
    with ThreadPoolExecutor(len(requests)) as pool, transaction.atomic():
        acquire_lock()
        futures = []
        for request in requests:
            futures.append(pool.submit(send_and_disconnect, request))
            wait_until(lambda: count_blocked_connections() == len(futures), timeout_s=20)
        while_blocked()
    return [future.result() for future in futures]


def get_status_codes(responses):
    return [response.status_code for response in responses]


@pytest.fixture
def run_race(clinic):
    """Return `run_behind_lock` for the lock on `clinic.patient`."""
    return partial(run_behind_lock, partial(lock_patient, clinic.patient.pk))


@pytest.fixture
def prepare_post(clinic, patient_url):
    """Return a function that binds a POST to a new session. Relative paths are the patient's."""

    def prepare_post(path, data=None, user=clinic.clinician):
        url = path if path.startswith("/") else patient_url + path
        return partial(create_signed_in_client(user).post, url, data)

    return prepare_post


@pytest.fixture
def erasure_request(clinic, prepare_post):
    request_erasure(patient=clinic.patient, user=clinic.patient_user)
    url = clinic.patient.erasures.get().get_absolute_url()
    return prepare_post(url, {"decision": "erase", "number": "R-1"}, clinic.admin)


@pytest.fixture
def edit_request(clinician_client, prepare_post, patient_url):
    form = read_form(clinician_client.get(f"{patient_url}edit/"))
    return prepare_post("edit/", form | {"diagnosis": "Typed diagnosis"})


def test_edit_after_erasure_inserts_nothing_and_keeps_the_text(
    run_race, erasure_request, edit_request, clinic
):
    _, edit_response = run_race(erasure_request, edit_request)
    assert edit_response.status_code == 404
    assert "Typed diagnosis" in edit_response.text
    assert not Patient.objects.filter(pk=clinic.patient.pk).exists()


@pytest.mark.parametrize("is_edit_first", [True, False])
def test_edit_racing_transfer_keeps_new_team(
    run_race, prepare_post, edit_request, clinic, is_edit_first
):
    transfer_request = prepare_post("hand-over/", {"team": clinic.other_patient.care_team_id})
    if is_edit_first:
        run_race(edit_request, transfer_request)
    else:
        _, edit_response = run_race(transfer_request, edit_request)
        assert "Typed diagnosis" in edit_response.text
    clinic.patient.refresh_from_db()
    assert clinic.patient.care_team == clinic.other_patient.care_team
    assert bool(clinic.patient.diagnosis) == is_edit_first


@pytest.mark.parametrize("is_send_first", [True, False])
@pytest.mark.parametrize("withdrawal_path", ["retract/", "mark/"])
def test_send_report_racing_withdrawal_leaves_no_open_link(
    run_race, prepare_post, assessed_recording, sign_review, withdrawal_path, is_send_first
):
    sign_review(assessed_recording, release="on")
    url = assessed_recording.get_absolute_url()
    send_form = {"address": "a@example.net", "reader": "household", "days": 1}
    send_request = prepare_post(f"{url}send/?version=1", send_form)
    withdrawal_form = {"reason": "Mixed up", "as": "withheld"}
    withdrawal_request = prepare_post(url + withdrawal_path, withdrawal_form)
    if is_send_first:
        run_race(send_request, withdrawal_request)
        assert not SharedReport.objects.get().is_open
    else:
        _, send_response = run_race(withdrawal_request, send_request)
        assert not SharedReport.objects.exists()
        assert send_response.status_code == 409
        assert "a@example.net" in send_response.text


@pytest.mark.parametrize("is_resumable", [True, False])
@pytest.mark.parametrize(
    ("cause", "expected_status"), [("consent", 403), ("login", 403), ("erasure", 404)]
)
def test_upload_after_access_ended_stores_nothing(
    run_race,
    prepare_post,
    erasure_request,
    clinic,
    patient_client,
    patient_url,
    cause,
    expected_status,
    is_resumable,
):
    if is_resumable:
        upload_fields = {"key": "k", "name": "a", "size": 3}
        url = patient_client.post(f"/api{patient_url}uploads/", upload_fields).json()["url"]
        upload_request = partial(patient_client.patch, url, b"abc", headers={"Upload-Offset": "0"})
    else:
        form = {"video": SimpleUploadedFile("a", b"abc")}
        upload_request = partial(patient_client.post, f"/api{patient_url}recordings/", form)
    if cause == "login":
        users = User.objects.filter(pk=clinic.patient_user.pk)
        responses = run_race(upload_request, while_blocked=lambda: users.update(is_active=False))
    elif cause == "consent":
        withdrawal_request = prepare_post("consent/", {"care": False, "training": False})
        responses = run_race(withdrawal_request, upload_request)
    else:
        responses = run_race(erasure_request, upload_request)
    assert responses[-1].status_code == expected_status
    assert not Recording.objects.exists()
    assert [name for name in get_storage().list_names() if clinic.patient.pk.hex in name] == []


@pytest.mark.parametrize(
    ("path", "data", "model"),
    [
        ("request/", {"due_on": timezone.localdate(), "every_days": 7}, WalkRequest),
        ("carers/new/", {"name": "Test Carer", "email": "carer@example.org"}, Mail),
        ("add/goal/", {"measure": "speed_mps", "target": 1.1}, Goal),
        ("add/note/", {"text": "Seen today"}, Note),
        ("send/", {"address": "a@example.net", "reader": "professional", "days": 1}, SharedReport),
    ],
)
def test_form_sent_twice_writes_once(run_race, prepare_post, path, data, model):
    responses = run_race(prepare_post(path, data), prepare_post(path, data))
    assert get_status_codes(responses) == [302, 302]
    assert model.objects.count() == 1


@pytest.mark.parametrize(("is_in_both_teams", "expected_status"), [(True, 409), (False, 404)])
def test_transfer_sent_twice_writes_once(
    run_race, prepare_post, clinic, is_in_both_teams, expected_status
):
    team = clinic.other_patient.care_team
    if is_in_both_teams:
        team.clinicians.add(clinic.clinician)
    form = {"team": team.pk, "note": "Moving"}
    responses = run_race(prepare_post("hand-over/", form), prepare_post("hand-over/", form))
    assert get_status_codes(responses) == [302, expected_status]
    assert Note.objects.count() == 1
    assert Alert.objects.count() == 1


def test_start_upload_sent_twice_writes_once(run_race, prepare_post, clinic, patient_url):
    upload_fields = {"key": "k", "name": "a", "size": 3, "fell": True}
    url = f"/api{patient_url}uploads/"
    requests = [prepare_post(url, upload_fields, clinic.patient_user) for _ in range(2)]
    first_response, second_response = run_race(*requests)
    assert first_response.json()["id"] == second_response.json()["id"]
    assert Upload.objects.count() == 1
    assert Alert.objects.count() == 1
    assert Mail.objects.count() == 1


@pytest.mark.parametrize("email", ["", "new@example.org"])
def test_create_patient_sent_twice_writes_once(prepare_post, email):
    def block_inserts():
        with connection.cursor() as cursor:
            cursor.execute("LOCK TABLE accounts_patient IN SHARE MODE")

    form = {
        "name": "Test New",
        "birth_date": "1950-01-01",
        "sex": "male",
        "email": email,
        "record_number": "N-1",
    }
    requests = [prepare_post("/patients/new/", form) for _ in range(2)]
    responses = run_behind_lock(block_inserts, *requests)
    responses.sort(key=lambda response: response.status_code)
    assert get_status_codes(responses) == [302, 409]
    assert read_form(responses[1])["name"] == "Test New"
    assert Patient.objects.filter(record_number="N-1").count() == 1


@pytest.mark.parametrize("is_release_first", [True, False])
def test_release_racing_retraction_leaves_review_unreleased(
    run_race, prepare_post, assessed_recording, sign_review, is_release_first
):
    sign_review(assessed_recording)
    url = assessed_recording.get_absolute_url()
    requests = [
        prepare_post(f"{url}mark/", {"as": "released", "version": 1}),
        prepare_post(f"{url}retract/", {"reason": "Mixed up"}),
    ]
    run_race(*(requests if is_release_first else reversed(requests)))
    assessed_recording.refresh_from_db()
    assert assessed_recording.retracted_at
    assert assessed_recording.released is None
    assert Mail.objects.filter(kind="released").exists() == is_release_first


@pytest.mark.parametrize(
    ("is_erasure_first", "expected_statuses"), [(True, [302, 404]), (False, [302, 302])]
)
def test_exclusion_racing_erasure_causes_no_server_error(
    run_race, prepare_post, assessed_recording, erasure_request, is_erasure_first, expected_statuses
):
    exclusion_url = f"{assessed_recording.get_absolute_url()}exclude/"
    requests = [erasure_request, prepare_post(exclusion_url, {"reason": "Bad light"})]
    responses = run_race(*(requests if is_erasure_first else reversed(requests)))
    assert get_status_codes(responses) == expected_statuses
    assert not Recording.objects.exists()


def test_concurrent_fall_reports_raise_one_alert(
    run_race, prepare_post, clinic, carer, patient_url
):
    url = f"/api{patient_url}recordings/"
    requests = [
        prepare_post(url, {"video": SimpleUploadedFile("a", b"abc"), "fell": True}, user)
        for user in (clinic.patient_user, carer)
    ]
    assert get_status_codes(run_race(*requests)) == [201, 200]
    assert Alert.objects.get().reason == AlertReason.FALL


def test_upload_assembly_does_not_hold_patient_lock(
    patient_client, prepare_post, patient_url, monkeypatch
):
    note_request = prepare_post("add/note/", {"text": "During the assembly"})
    note_responses = []

    def add_note_concurrently(*_arguments):
        note_responses.append(pool.submit(send_and_disconnect, note_request).result(timeout=20))

    upload_fields = {"key": "k", "name": "a", "size": 4}
    url = patient_client.post(f"/api{patient_url}uploads/", upload_fields).json()["url"]
    patient_client.patch(url, b"ab", headers={"Upload-Offset": "0"})
    monkeypatch.setattr(uploads, "copyfileobj", add_note_concurrently)
    with ThreadPoolExecutor(1) as pool:
        patient_client.patch(url, b"cd", headers={"Upload-Offset": "2"})
    assert get_status_codes(note_responses) == [302]
