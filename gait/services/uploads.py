"""Receive resumable uploads. Parts go to the shared storage, so any server can accept the next."""

import errno
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from functools import partial
from shutil import copyfileobj
from uuid import UUID

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import AccessEndedError, ConflictError
from accounts.models import Patient, User
from accounts.services.patient_locks import lock_patient_for_upload
from gait.models import Upload, UploadMetadata
from gait.models.recordings import get_patient_prefix
from gait.services.advisory_locks import get_lock_key
from gait.services.notifications import notify_alerts
from gait.services.recordings import save_staged_recording, stage_video
from gait.services.self_reports import record_self_reports
from gait.services.upload_limits import check_upload_rate
from gait.storage import get_storage
from gait.storage.local import has_free_space

_RETENTION_PERIOD = timedelta(days=2)


@transaction.atomic
def start_upload(
    *,
    patient: Patient,
    user: User,
    key: str,
    name: str,
    size: int,
    metadata: UploadMetadata,
    replaces: UUID | None = None,
) -> Upload:
    """Return a new upload, or resume the one with the same `key` and `size` with this `metadata`.

    Self-reports in `metadata` are raised immediately. `replaces` is the ID of an upload that the
    user abandoned for this one, whose alerts carry over.
    """
    patient = lock_patient_for_upload(patient.pk, user)
    uploads = Upload.objects.filter(patient=patient, user=user)
    upload = uploads.filter(recording=None, key=key, size=size).first()
    if upload is None:
        check_upload_rate(user)
        upload = Upload(patient=patient, user=user, key=key, size=size)
    if replaces and (replaced := uploads.filter(pk=replaces).exclude(pk=upload.pk).first()):
        upload.alerts += replaced.alerts
    upload.name = name
    upload.details = metadata.to_dict()
    if not metadata.is_import:
        alerts = record_self_reports(patient, metadata, user, alert_ids=upload.alerts)
        notify_alerts(alerts)
        upload.alerts = list({*upload.alerts, *(str(alert.pk) for alert in alerts)})
    upload.save()
    return upload


@transaction.atomic
def append_upload_part(*, upload: Upload, offset: int, data: bytes) -> Upload:
    """Store `data` at `offset`. The last part also creates the recording.

    Files are written before the patient is locked, so slow storage delays no other write.
    """
    _lock_parts(upload)
    upload = _reload_upload(upload)
    if offset != upload.received or upload.recording_id:
        raise ConflictError(_("This part does not follow on from what has arrived."))
    if not data or offset + len(data) > upload.size:
        raise ConflictError(_("This part is empty, or runs past the end of the file."))
    if offset + len(data) == upload.size:
        return _finish_upload(upload, data)
    part_key = get_storage().save(f"{_get_parts_prefix(upload)}/{offset}", ContentFile(data))
    try:
        lock_patient_for_upload(upload.patient_id, upload.user)
        upload = _reload_upload(upload)
    except AccessEndedError:
        get_storage().delete(part_key)
        raise
    upload.parts.append(part_key)
    upload.received += len(data)
    upload.save()
    return upload


def delete_stale_uploads() -> None:
    """Delete the uploads that were inactive for `_RETENTION_PERIOD`, and their parts."""
    stale_uploads = Upload.objects.filter(touched_at__lt=timezone.now() - _RETENTION_PERIOD)
    for upload in stale_uploads:
        with transaction.atomic():
            _lock_parts(upload)
            # Check again under the lock: the upload may have been resumed since the query.
            if stale_uploads.select_for_update().filter(pk=upload.pk).exists():
                get_storage().delete_directory(_get_parts_prefix(upload))
                upload.delete()


def _finish_upload(upload: Upload, last_part: bytes) -> Upload:
    with _assemble_parts(upload, last_part) as video, stage_video(upload.patient, video) as staged:
        staged.patient = lock_patient_for_upload(upload.patient_id, upload.user)
        # The metadata may have changed during the assembly.
        upload = _reload_upload(upload)
        staged.original_name = upload.name
        metadata = UploadMetadata.from_dict(upload.details)
        upload.recording, is_created = save_staged_recording(
            staged, upload.user, metadata, upload.alerts
        )
        upload.received = upload.size
        upload.parts = []
        upload.was_duplicate = not is_created
        upload.save()
    transaction.on_commit(
        partial(get_storage().delete_directory, _get_parts_prefix(upload)), robust=True
    )
    return upload


@contextmanager
def _assemble_parts(upload: Upload, last_part: bytes) -> Iterator[File[bytes]]:
    """Yield the concatenated parts as a temporary file, which local storage can move uncopied."""
    if not has_free_space(settings.FILE_UPLOAD_TEMP_DIR, upload.size):
        raise OSError(
            errno.ENOSPC, f"Not enough space to assemble an upload of {upload.size} bytes"
        )
    with closing(TemporaryUploadedFile("upload", None, upload.size, None)) as video:
        for part_key in upload.parts:
            with get_storage().open(part_key) as part:
                copyfileobj(part, video)
        video.write(last_part)
        video.flush()
        yield video


def _lock_parts(upload: Upload) -> None:
    """Serialize the writes to `upload` with a transaction-level advisory lock.

    A row lock would violate the lock order, in which the patient's row comes first.
    """
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [get_lock_key(upload.pk)])


def _reload_upload(upload: Upload) -> Upload:
    current = Upload.objects.select_related("patient", "user").filter(pk=upload.pk).first()
    if current is None:
        raise AccessEndedError
    return current


def _get_parts_prefix(upload: Upload) -> str:
    return f"{get_patient_prefix(upload.patient_id)}/uploads/{upload.pk.hex}"
