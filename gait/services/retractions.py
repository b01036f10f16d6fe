"""Retract a recording that was filed under the wrong patient, refile it, or undo that."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any
from uuid import UUID

from django.core.files import File
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import ConflictError
from accounts.models import Patient, User
from accounts.permissions import can_upload, get_editable_patients
from accounts.services.patient_locks import lock_editable_patient, lock_patients
from gait.models import Recording, UploadMetadata
from gait.services.alerts import close_alerts, reevaluate_alerts
from gait.services.exclusions import resume_follow_up
from gait.services.locking import lock_editable_recording
from gait.services.patient_record import add_system_note
from gait.services.recordings import save_staged_recording, stage_video
from gait.services.reviews import STALE_RECORDING_MESSAGE
from gait.services.self_reports import detach_self_reports
from gait.services.sharing import revoke_recording_reports
from gait.services.walk_requests import reconcile_walk_request


def retract_recording(
    *,
    recording: Recording,
    reason: str,
    user: User,
    owner: Patient | None = None,
    copies_self_reports: bool = False,
) -> Recording | None:
    """Retract `recording`. If `owner` is given, add a copy to their record and return it.

    `owner` is the patient that the video actually shows. A self-reported fall or decline stays open
    in the original record; `copies_self_reports` also raises it for `owner`.
    """
    with _stage_copy(recording, owner) if owner else nullcontext() as staged, transaction.atomic():
        if staged:
            lock_patients(recording.patient_id, staged.patient_id)
        recording = lock_editable_recording(recording, user)
        _retract_with_duplicates(recording, reason, user, owner)
        if not staged:
            return None
        staged.patient = lock_editable_patient(staged.patient_id, user)
        if not can_upload(user, staged.patient):
            raise ConflictError(_("That patient has withdrawn consent, so no walk can be added."))
        metadata = UploadMetadata(
            conditions=recording.conditions,
            fell=recording.fell if copies_self_reports else None,
            suddenly_worse=recording.suddenly_worse if copies_self_reports else None,
            is_import=recording.is_import,
            walked_at=recording.walked_at,
            dated_by=recording.dated_by,
            filmed_at=recording.filmed_at,
        )
        refiled_copy, _is_created = save_staged_recording(staged, user, metadata)
        return refiled_copy


@transaction.atomic
def restore_recording(*, recording: Recording, user: User) -> None:
    """Undo a retraction, and retract the refiled copy. The review stays unreleased."""
    owner_id = recording.refiled_to_id
    lock_patients(*filter(None, (recording.patient_id, owner_id)))
    recording = lock_editable_recording(recording, user, allow_retracted=True)
    if not recording.retracted_at:
        return
    if recording.refiled_to_id != owner_id:
        raise ConflictError(STALE_RECORDING_MESSAGE)
    current_digests = _get_unretracted_digests(recording.patient_id)
    if current_digests.filter(digest=recording.digest).exists():
        raise ConflictError(_("The same video has been added to this record again."))
    if copy := _find_refiled_copy(recording):
        if not get_editable_patients(user).filter(pk=copy.patient_id).exists():
            raise ConflictError(_("It was refiled to a patient who is now with another team."))
        _retract_with_duplicates(
            copy, _("It was refiled here by mistake."), user, recording.patient
        )
    elif owner_id and _get_unretracted_digests(owner_id).filter(digest=recording.digest).exists():
        raise ConflictError(_("This video is in another patient's record. Retract it there first."))
    duplicates = recording.patient.recordings.filter(
        duplicate_of=recording, retracted_at=recording.retracted_at
    )
    duplicates.exclude(digest__in=current_digests).update(retracted_at=None, refiled_to=None)
    recording.retracted_at = None
    recording.refiled_to = None
    recording.save(update_fields=["retracted_at", "refiled_to"])
    resume_follow_up(recording)
    add_system_note(recording, user, _("Undid the retraction of this walk."))


@contextmanager
def _stage_copy(recording: Recording, owner: Patient) -> Iterator[Recording]:
    if owner.pk == recording.patient_id:
        raise ConflictError(_("The walk is already in that patient's record."))
    if not recording.original:
        raise ConflictError(_("Its video has been deleted, so it cannot be filed elsewhere."))
    with (
        recording.original.open("rb") as file,
        stage_video(owner, File(file, recording.original_name)) as staged,
    ):
        yield staged


def _retract_with_duplicates(
    recording: Recording, reason: str, user: User, owner: Patient | None
) -> None:
    """Retract `recording` with its re-encoded copies, which show the same person."""
    patient = recording.patient
    # If `recording` was itself refiled from other records, point its sources at the new `owner`.
    sources = Recording.objects.filter(refiled_to=patient, digest=recording.digest)
    related = Recording.objects.filter(Q(pk__in=sources) | Q(duplicate_of__in=sources))
    related.filter(refiled_to=patient).update(refiled_to=owner)
    retracted = [recording, *patient.recordings.exclude_retracted().filter(duplicate_of=recording)]
    now = timezone.now()
    for row in retracted:
        row.retracted_at = now
        row.released = None
        row.refiled_to = owner
        row.save(update_fields=["retracted_at", "released", "refiled_to"])
        detach_self_reports(row)
        revoke_recording_reports(recording=row)
    reevaluate_alerts(patient)
    close_alerts(patient.alerts.filter(recording__in=retracted), user)
    reconcile_walk_request(recording)
    add_system_note(recording, user, _("Retracted this walk: %s") % reason)


def _get_unretracted_digests(patient_id: UUID) -> QuerySet[Recording, Any]:
    recordings = Recording.objects.exclude_retracted().filter(patient=patient_id)
    return recordings.exclude(digest="").values("digest")


def _find_refiled_copy(recording: Recording) -> Recording | None:
    """Return the copy that the retraction created, but not one that its owner already had."""
    copies = Recording.objects.exclude_retracted().filter(
        patient=recording.refiled_to_id, original_name=recording.original_name
    )
    if recording.digest:
        copies = copies.filter(digest=recording.digest)
    return copies.filter(uploaded_at__gte=recording.retracted_at).first()
