"""Store an uploaded video as a recording, and queue its analysis."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from accounts.models import Patient, User
from accounts.services.heights import HeightHistory
from accounts.services.patient_locks import lock_patient_for_upload
from gait.models import Recording, UploadMetadata
from gait.services.alerts import raise_support_alerts
from gait.services.duplicates import merge_upload_metadata
from gait.services.notifications import notify_alerts
from gait.services.queue import enqueue_analysis
from gait.services.self_reports import record_self_reports
from gait.trends.dates import get_local_noon


def submit_recording(
    *,
    patient: Patient,
    video: File[bytes],
    user: User,
    metadata: UploadMetadata,
) -> tuple[Recording, bool]:
    """Add `video` to `patient`'s record. Return the recording and whether it was created.

    If the record already has an identical file, `metadata` is merged into that recording.
    """
    with stage_video(patient, video) as staged, transaction.atomic():
        staged.patient = lock_patient_for_upload(patient.pk, user)
        return save_staged_recording(staged, user, metadata)


@contextmanager
def stage_video(patient: Patient, video: File[bytes]) -> Iterator[Recording]:
    """Store `video` and yield an unsaved recording. Delete the file unless the block saves that.

    Hashing and storing up to 1 GB is slow, so it happens before the patient is locked.
    """
    digest = hashlib.sha256()
    for chunk in video.chunks():
        digest.update(chunk)
    staged = Recording(
        patient=patient, original_name=(video.name or "")[-255:], digest=digest.hexdigest()
    )
    # The uploaded file's name may identify the patient, so the storage key does not contain it.
    staged.original.save("original", video, save=False)
    is_saved = False
    try:
        yield staged
        is_saved = not staged._state.adding
    finally:
        if not is_saved:
            # If this fails, `delete_orphaned_files` deletes the file later.
            with suppress(OSError):
                staged.original.delete(save=False)


def save_staged_recording(
    staged: Recording, user: User, metadata: UploadMetadata, alert_ids: Collection[str] = ()
) -> tuple[Recording, bool]:
    """Save `staged`, whose patient is locked, or merge `metadata` into an identical recording.

    Return the recording and whether it was created. `alert_ids` are the self-reports that were
    raised, and mailed, when the upload began.
    """
    patient = staged.patient
    existing = patient.recordings.exclude_retracted().filter(digest=staged.digest).first()
    if existing:
        original = existing.duplicate_of
        recording = original if original and not original.retracted_at else existing
        merge_upload_metadata(recording, metadata, user)
        alerts = []
    else:
        recording = _create_recording(staged, user, metadata)
        alerts = [] if recording.is_import else raise_support_alerts(recording)
    if not metadata.is_import:
        alerts += record_self_reports(
            patient, metadata, user, recording=recording, alert_ids=alert_ids
        )
    notify_alerts([alert for alert in alerts if str(alert.pk) not in alert_ids])
    return recording, not existing


def _create_recording(recording: Recording, user: User, metadata: UploadMetadata) -> Recording:
    now = timezone.now()
    recording.uploaded_by = user
    recording.uploaded_at = metadata.uploaded_at or now
    recording.filmed_at = metadata.filmed_at
    recording.is_import = metadata.is_import
    recording.fell = metadata.fell
    recording.suddenly_worse = metadata.suddenly_worse
    for name, value in metadata.conditions.to_dict().items():
        setattr(recording, name, value)
    if metadata.walked_on:
        recording.walked_at = get_local_noon(metadata.walked_on)
        recording.dated_by = Recording.DateSource.TYPED
    else:
        default_source = (
            Recording.DateSource.UNKNOWN if metadata.is_import else Recording.DateSource.UPLOAD
        )
        recording.walked_at = metadata.walked_at or now
        recording.dated_by = metadata.dated_by or default_source
    recording.height_cm = HeightHistory(recording.patient).get_height_cm(recording.walked_on)
    recording.save()
    enqueue_analysis(recording.pk)
    return recording
