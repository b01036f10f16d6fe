"""A backup's dump and files agree, whatever is deleted while it runs."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.core.files.base import ContentFile
from django.db import transaction

from gait.models import Recording
from gait.storage import get_storage
from gait.storage.local import LocalStorage
from portal.backup import snapshot
from portal.server.database import find_packaged_tools
from tests.factories import PatientFactory, RecordingFactory
from tests.support.threads import is_any_lock_awaited, run_concurrently
from tests.support.waiting import wait_until


@pytest.fixture
def recordings(committed_db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "storage"
    patient = PatientFactory()
    return [create_recording(patient, name) for name in ("kept/video", "deleted/video")]


def create_recording(patient, name):
    stored_name = get_storage().save(name, ContentFile(b"x"))
    return RecordingFactory(patient=patient, original=stored_name)


def erase_recording(recording):
    Recording.objects.filter(pk=recording.pk).delete()
    get_storage().delete_directory(recording.original.name.partition("/")[0])


def take_snapshot(directory):
    """Return the names that are reported missing, that are dumped, and that are copied."""
    missing_names = snapshot.copy_snapshot(directory / "dump", directory / "files")
    options = ["--data-only", "--table=gait_recording", "--file=-", directory / "dump"]
    rows = subprocess.check_output([find_packaged_tools(16) / "pg_restore", *options], text=True)
    dumped_names = {value for value in rows.split() if value.endswith("/video")}
    return missing_names, dumped_names, set(LocalStorage(directory / "files").list_names())


@pytest.mark.parametrize("listing_index", [0, 1])
def test_copy_snapshot_during_erasure_has_no_row_without_file(
    recordings, tmp_path, monkeypatch, listing_index
):
    """At index 1 the erased recording is newer than the first pass, and older than the snapshot."""
    list_entries = LocalStorage.list_entries
    listing_count = 0

    def list_with_interference(storage):
        nonlocal listing_count
        entries = list(list_entries(storage))
        if listing_count == listing_index:
            for recording in recordings[1:]:
                run_concurrently(partial(erase_recording, recording))
        elif listing_count == 0:
            recordings.append(create_recording(recordings[0].patient, "late/video"))
        listing_count += 1
        return entries

    monkeypatch.setattr(LocalStorage, "list_entries", list_with_interference)
    assert take_snapshot(tmp_path) == (set(), {"kept/video"}, {"kept/video"})


def test_copy_snapshot_during_uncommitted_expiry_waits(recordings, tmp_path):
    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            Recording.objects.select_for_update(no_key=True).get(
                pk=recordings[1].pk
            ).original.delete()
            backup = pool.submit(run_concurrently, partial(take_snapshot, tmp_path))
            wait_until(lambda: backup.done() or is_any_lock_awaited())
        assert backup.result() == [(set(), {"kept/video"}, {"kept/video"})]


def test_copy_snapshot_with_lost_file_reports_it(recordings, tmp_path):
    get_storage().delete("deleted/video")
    assert take_snapshot(tmp_path)[0] == {"deleted/video"}
