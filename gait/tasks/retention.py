"""Delete expired videos, erased patients' files, orphaned files and stale temporary files."""

import logging
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import cast

from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.utils import timezone

from accounts.errors import AccessEndedError
from accounts.mail.kinds import MailKind
from accounts.models import AuditAction, AuditEvent, ErasureRequest, Mail
from accounts.services.patient_locks import lock_patient
from gait.models import FAILURE_REASON_CODE, Alert, Recording
from gait.storage import get_storage
from gait.storage.orphans import find_orphans
from gait.storage.pairing import renew_pairing

logger = logging.getLogger(__name__)

_PAIRING_LOCK_KEY = "storage-pairing-lock"
# Longer than a `renew_pairing` call in which every request times out.
_PAIRING_LOCK_TIMEOUT_S = 600
_SWEEP_KEY = "orphan-sweep"
_SWEEP_INTERVAL_S = 24 * 3600
_TEMPORARY_FILE_MAX_AGE_S = 3600
_EXPIRY_BATCH_SIZE = 200
_ERASURE_NOTICE_RETENTION_PERIOD = timedelta(days=7)
_MAX_ANALYSIS_DURATION = timedelta(seconds=cast(int, settings.Q_CLUSTER["retry"]))
# The candidate thumbnails are cropped from the video's frames, so they expire with the video.
_VIDEO_FIELDS = ("original", "playback", "candidates")


def delete_stale_temporary_files() -> None:
    """Delete the temporary files that killed processes left on this machine."""
    for path in Path(settings.FILE_UPLOAD_TEMP_DIR).iterdir():
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > _TEMPORARY_FILE_MAX_AGE_S:
                path.unlink()


def delete_expired_videos() -> None:
    """Delete a batch of the videos that were uploaded more than `VIDEO_DAYS` days ago.

    A video is kept while it has an open alert or an unfinished analysis, and if an internal error
    prevented its first assessment.
    """
    if not settings.VIDEO_DAYS:
        return
    alerted_ids = Alert.objects.filter_open().exclude(recording=None).values("recording")
    expired = (
        Recording.objects.filter(
            video_deleted_at=None, uploaded_at__lt=timezone.now() - timedelta(settings.VIDEO_DAYS)
        )
        .exclude_unfinished()
        .exclude(pk__in=alerted_ids)
        .exclude(reason_code=FAILURE_REASON_CODE, assessment=None, retracted_at=None)
    )
    for recording_id, patient_id in expired.order_by().values_list("pk", "patient")[
        :_EXPIRY_BATCH_SIZE
    ]:
        with suppress(AccessEndedError), transaction.atomic():
            lock_patient(patient_id)
            if recording := expired.select_for_update(no_key=True).filter(pk=recording_id).first():
                _delete_video(recording)


def delete_erased_files() -> None:
    """Delete the stored files of erased patients, and the expired notices of their erasure.

    An analysis that was running during the erasure may still write files, so each prefix stays
    pending, and is deleted again, until `_MAX_ANALYSIS_DURATION` has elapsed.
    """
    # An undelivered notice contains the patient's address. Admins can see it until it expires.
    expired_before = timezone.now() - _ERASURE_NOTICE_RETENTION_PERIOD
    Mail.objects.filter(kind=MailKind.ERASED, created_at__lt=expired_before).delete()
    for request in ErasureRequest.objects.exclude(pending_deletion_prefixes=[]):
        for prefix in request.pending_deletion_prefixes:
            get_storage().delete_directory(prefix)
        if request.decided_at and timezone.now() - request.decided_at > _MAX_ANALYSIS_DURATION:
            ErasureRequest.objects.filter(pk=request.pk).update(pending_deletion_prefixes=[])


def delete_orphaned_files() -> None:
    """Renew the storage pairing, and once a day delete the files that `find_orphans` returns.

    Call it every minute, outside a transaction.
    """
    if not cache.add(_PAIRING_LOCK_KEY, True, _PAIRING_LOCK_TIMEOUT_S):
        return
    try:
        pairing = renew_pairing()
    finally:
        cache.delete(_PAIRING_LOCK_KEY)
    if not cache.add(_SWEEP_KEY, True, _SWEEP_INTERVAL_S):
        return
    if orphans := find_orphans(pairing):
        description = f"orphaned files: deleting {len(orphans)}"
        AuditEvent.objects.create(action=AuditAction.CHANGE, what=description)
        for name in orphans:
            get_storage().delete(name)
        logger.info("Deleted %d orphaned files", len(orphans))


def _delete_video(recording: Recording) -> None:
    for name in _VIDEO_FIELDS:
        getattr(recording, name).delete(save=False)
    recording.video_deleted_at = timezone.now()
    if not recording.assessment_id:
        # Neither the video nor a result remains, so allow the same file to be uploaded again.
        recording.digest = ""
    recording.save(update_fields=[*_VIDEO_FIELDS, "video_deleted_at", "digest"])
    AuditEvent.objects.create(
        action=AuditAction.CHANGE,
        what="video expiry",
        about=recording.pk,
        patients=[recording.patient_id],
    )
