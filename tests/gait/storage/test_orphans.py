"""The daily sweep of stored files that no row refers to."""

import os
from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.cache import cache
from django.core.files.base import ContentFile
from django.utils import timezone

from gait.models import TrainedModel, Upload
from gait.models.recordings import get_patient_prefix
from gait.storage import get_storage
from gait.tasks.retention import delete_orphaned_files
from tests.factories import RecordingFactory

PAIRING_KEY = "storage-pairing"


@pytest.fixture(autouse=True)
def empty_storage(settings, tmp_path, db):
    settings.MEDIA_ROOT = tmp_path


def store_file(name, age_days):
    get_storage().save(name, ContentFile(b"x"))
    modified_s = (timezone.now() - timedelta(days=age_days)).timestamp()
    os.utime(get_storage().path(name), (modified_s, modified_s))
    return name


def store_video(patient, age_days):
    return store_file(f"{get_patient_prefix(patient.pk)}/{uuid4().hex}/original", age_days)


def create_recording(patient, name):
    return RecordingFactory(patient=patient, original=name)


def start_pairing(monkeypatch, age_days):
    started_at = timezone.now() - timedelta(days=age_days)
    with monkeypatch.context() as patch:
        patch.setattr(timezone, "now", lambda: started_at)
        delete_orphaned_files()


def run_sweep():
    """Return the names that a due sweep deletes."""
    cache.delete("orphan-sweep")
    names = {name for name in get_storage().list_names() if not name.startswith("pairing/")}
    delete_orphaned_files()
    return names - set(get_storage().list_names())


def test_sweep_deletes_only_old_unreferenced_files(clinic, monkeypatch):
    start_pairing(monkeypatch, age_days=30)
    patient = clinic.patient
    parts_directory = f"{get_patient_prefix(patient.pk)}/uploads/{uuid4().hex}"
    create_recording(patient, store_video(patient, 10))
    TrainedModel.objects.create(name="m", weights=store_file(f"models/{uuid4().hex}/weights", 10))
    parts = [store_file(f"{parts_directory}/0", 10)]
    Upload.objects.create(patient=patient, user=clinic.patient_user, size=9, parts=parts)
    store_video(patient, 2)
    store_file("backups/another application's file", 10)
    expected = {
        store_video(patient, 10),
        store_file(f"models/{uuid4().hex}/weights", 10),
        *(store_file(f"{parts_directory}/{offset}", 10) for offset in range(1, 40)),
    }
    assert run_sweep() == expected


def test_sweep_after_upgrade_handles_layout_before_0_3(clinic):
    directory = f"ab/{uuid4()}"
    create_recording(clinic.patient, store_file(f"{directory}/original", 200))
    create_recording(clinic.patient, store_video(clinic.patient, 10))
    expected = {store_file(f"{directory}/playback.mp4", 200), store_file(f"cd/{uuid4()}/x", 200)}
    assert run_sweep() == expected


def test_sweep_runs_once_a_day(clinic, monkeypatch):
    start_pairing(monkeypatch, age_days=30)
    create_recording(clinic.patient, store_video(clinic.patient, 10))
    orphan = store_video(clinic.patient, 10)
    delete_orphaned_files()
    assert get_storage().exists(orphan)
    assert len(get_storage().listdir("pairing")[1]) == 1
    assert run_sweep() == {orphan}


@pytest.mark.parametrize("was_paired", [False, True])
def test_sweep_with_unrelated_database_deletes_nothing(clinic, monkeypatch, was_paired):
    if was_paired:
        start_pairing(monkeypatch, age_days=30)
    store_video(clinic.other_patient, 10)
    create_recording(clinic.patient, "ab/in another storage")
    assert [run_sweep(), run_sweep()] == [set(), set()]


def test_sweep_with_older_database_deletes_nothing(clinic, monkeypatch):
    start_pairing(monkeypatch, age_days=30)
    create_recording(clinic.patient, store_video(clinic.patient, 20))
    backed_up_state = cache.get(PAIRING_KEY)
    delete_orphaned_files()
    store_video(clinic.patient, 10)
    cache.set(PAIRING_KEY, backed_up_state)
    create_recording(clinic.patient, store_video(clinic.patient, 5))
    assert [run_sweep(), run_sweep()] == [set(), set()]


def test_sweep_with_older_database_from_0_4_deletes_nothing(clinic):
    create_recording(clinic.patient, store_video(clinic.patient, 20))
    store_video(clinic.patient, 10)
    create_recording(clinic.patient, store_video(clinic.patient, 0))
    assert [run_sweep(), run_sweep()] == [set(), set()]


def test_sweep_with_implausibly_many_orphans_deletes_nothing(clinic, monkeypatch):
    start_pairing(monkeypatch, age_days=30)
    create_recording(clinic.patient, store_video(clinic.patient, 5))
    for _ in range(21):
        store_video(clinic.patient, 10)
    assert run_sweep() == set()
