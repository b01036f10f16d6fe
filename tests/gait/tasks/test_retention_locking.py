"""The lock order of the video retention task."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from accounts.models import Patient
from gait.models import Recording
from gait.storage import get_storage
from gait.tasks.retention import delete_expired_videos
from tests.factories import RecordingFactory
from tests.support.threads import is_any_lock_awaited, run_concurrently
from tests.support.waiting import wait_until


@pytest.mark.slow
def test_delete_expired_videos_locks_patient_before_recording(committed_db, clinic, settings):
    settings.VIDEO_DAYS = 1
    name = get_storage().save("expiring", ContentFile(b"x"))
    uploaded_at = timezone.now() - timedelta(days=2)
    RecordingFactory(patient=clinic.patient, original=name, status="done", uploaded_at=uploaded_at)
    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            Patient.objects.select_for_update(no_key=True).get(pk=clinic.patient.pk)
            deletion = pool.submit(run_concurrently, delete_expired_videos)
            wait_until(lambda: deletion.done() or is_any_lock_awaited())
            assert Recording.objects.select_for_update(nowait=True).get().original == name
        deletion.result()
    assert not get_storage().exists(name)
