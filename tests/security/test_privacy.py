"""Consent, erasure and video retention."""

from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone

from accounts.models import AuditEvent, Patient
from accounts.services.patients import add_carer
from gait.models import Recording, UploadMetadata
from gait.models.recordings import get_patient_prefix
from gait.services.erasure import erase_patient, request_erasure
from gait.services.retractions import retract_recording
from gait.services.uploads import append_upload_part, start_upload
from gait.storage import get_storage
from gait.tasks.maintenance import run_maintenance
from tests.support.queue import run_queued_tasks


def dump_tables():
    """Return all rows of each database table as text, by table name."""
    dumps = {}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT string_agg(t::text, chr(10)) FROM "{table}" t')
            dumps[table] = cursor.fetchone()[0] or ""
    return dumps


def request_and_approve_erasure(clinic):
    request_erasure(patient=clinic.patient, user=clinic.patient_user)
    erase_patient(request=clinic.patient.erasures.get(), user=clinic.admin)
    run_queued_tasks()


def test_consent_is_required_for_upload_and_stored_per_purpose(
    clinic, patient_client, clinician_client
):
    url = clinic.patient.get_absolute_url()
    clinic.patient.consents.all().delete()
    assert "not been recorded" in clinician_client.get(url).text
    consent_url = patient_client.get(f"{url}upload/")["Location"]
    response = patient_client.post(consent_url, {"care": True, "training": False})
    assert response["Location"] == f"{url}upload/"
    patient_client.post(f"{url}consent/", {"care": False, "training": False})
    consents = clinic.patient.consents.values_list("purpose", "is_given")
    assert list(consents) == [("care", False), ("training", False), ("care", True)]
    for client in (patient_client, clinician_client):
        form_data = {"video": ContentFile(b"x", "walk.mp4")}
        assert client.post(f"/api{url}recordings/", form_data).status_code == 403


@pytest.mark.slow
def test_erasure_requires_approval_and_leaves_no_row_or_file(
    client, clinic, patient_client, clinician_client, assessed_recording, sign_review, submit_video
):
    url = clinic.patient.get_absolute_url()
    storage = get_storage()
    other_recording = submit_video(b"x", patient=clinic.other_patient)
    sign_review(assessed_recording, comment="Test Patient limps")
    clinician_client.post(f"{url}send/", {"address": "gp@example.net", "days": 1})
    add_carer(
        patient=clinic.patient, email="carer@example.net", name="Test Carer", user=clinic.clinician
    )
    upload = start_upload(
        patient=clinic.patient,
        user=clinic.patient_user,
        key="k",
        name="n",
        size=9,
        metadata=UploadMetadata(),
    )
    append_upload_part(upload=upload, offset=0, data=b"x")
    recording_prefix = f"{assessed_recording.pk.hex[:2]}/{assessed_recording.pk}"
    prefixes = (get_patient_prefix(clinic.patient.pk), recording_prefix)
    for prefix in prefixes:
        storage.save(f"{prefix}/orphaned file", ContentFile(b"x"))

    patient_client.post(f"{url}erase/")
    request_url = clinic.patient.erasures.get().get_absolute_url()
    clinician_client.post(request_url, {"decision": "decline", "answer": "Kept for eight years"})
    assert "Kept for eight years" in patient_client.get(f"{url}privacy/").text

    clinician_client.post(f"{url}erase/")
    request_url = clinic.patient.erasures.first().get_absolute_url()
    assert clinician_client.get(request_url).status_code == 404
    client.force_login(clinic.admin)
    client.post(request_url, {"decision": "erase", "number": "R-2"})
    assert Patient.objects.count() == 2
    client.post(request_url, {"decision": "erase", "number": "R-1"})
    run_queued_tasks()

    assert [name for name in storage.list_names() if name.startswith(prefixes)] == []
    assert storage.exists(other_recording.original.name)
    identifiers = (",patient@example.org", "example.net", '"Test Patient', "Test Carer", ",R-1")
    for table, dump in dump_tables().items():
        for identifier in identifiers:
            assert identifier not in dump, table
    assert AuditEvent.objects.filter(patients__contains=[clinic.patient.pk]).first().role == "admin"
    assert patient_client.get("/api/patients/").status_code == 401


@pytest.mark.slow
def test_erasure_deletes_recording_misfiled_under_other_patient(clinic, create_assessed_recording):
    misfiled = create_assessed_recording(patient=clinic.other_patient)
    clinic.other_patient.care_team.clinicians.add(clinic.clinician)
    retract_recording(
        recording=misfiled, reason="Mixed up", user=clinic.clinician, owner=clinic.patient
    )
    request_and_approve_erasure(clinic)
    assert not Recording.objects.exists()
    assert not get_storage().exists(misfiled.original.name)


@pytest.mark.slow
def test_erasure_deletes_only_that_patients_mail_files(
    settings, tmp_path, clinic, clinician_client, submit_video
):
    backend = "django.core.mail.backends.filebased.EmailBackend"
    settings.MAILERS = {"default": {"BACKEND": backend, "OPTIONS": {"file_path": tmp_path}}}
    settings.MAIL_DIRECTORY = tmp_path
    url = clinic.patient.get_absolute_url()
    erased_recording = submit_video(b"x", fell=True)
    other_recording = submit_video(b"x", patient=clinic.other_patient)
    clinician_client.post(f"{url}invite/")
    clinician_client.post(
        f"{url}send/", {"address": "gp@example.net", "reader": "household", "days": 1}
    )
    run_queued_tasks()

    def read_mail_files():
        content = b"".join(path.read_bytes() for path in tmp_path.iterdir())
        # Remove the soft line breaks of quoted-printable encoding.
        return content.decode().replace("=\n", "")

    identifiers = ("To: patient@example.org", "gp@example.net", str(erased_recording.pk))
    assert all(identifier in read_mail_files() for identifier in identifiers)
    request_and_approve_erasure(clinic)
    assert not any(identifier in read_mail_files() for identifier in identifiers)
    assert str(other_recording.pk) in read_mail_files()


@pytest.mark.slow
@pytest.mark.parametrize(("retention_days", "is_deleted"), [(0, False), (60, False), (30, True)])
def test_retention_deletes_reviewed_video_and_keeps_measures(
    settings, clinician_client, create_assessed_recording, sign_review, retention_days, is_deleted
):
    settings.VIDEO_DAYS = retention_days
    reviewed = create_assessed_recording()
    unreviewed = create_assessed_recording()
    sign_review(reviewed)
    Recording.objects.update(uploaded_at=timezone.now() - timedelta(days=40))
    run_maintenance()
    assert get_storage().exists(unreviewed.original.name)
    for file in (reviewed.original, reviewed.playback):
        assert get_storage().exists(file.name) != is_deleted
    page = clinician_client.get(reviewed.get_absolute_url()).text
    assert ("was deleted" in page) == is_deleted
    assert "Cadence" in page
    clinician_client.post(f"/api/recordings/{reviewed.pk}/reanalysis/", {"height_cm": 180})
    run_queued_tasks()
    reviewed.refresh_from_db()
    assert reviewed.assessment.subject["height_cm"] == 180
