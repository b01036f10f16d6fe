"""Request, decline and carry out the erasure of a patient's record.

The rows are deleted in one transaction. `gait.tasks.retention` then deletes the stored files.
"""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django_q.tasks import async_task

from accounts.errors import AccessEndedError, ConflictError
from accounts.mail.files import delete_stored_mail
from accounts.mail.kinds import MailKind
from accounts.mail.outbox import queue_mail
from accounts.models import ErasureRequest, Mail, Patient, User
from accounts.permissions import get_active_admins, get_care_team_clinicians, get_editable_patients
from accounts.services.patient_locks import lock_patients, lock_visible_patient, reload_active_user
from accounts.services.patients import delete_user_if_unused
from gait.models import Alert, AlertReason, Recording
from gait.models.recordings import build_file_key, get_patient_prefix
from gait.services.alerts import close_alerts
from gait.services.queue import ERASURE_TASK
from gait.services.self_reports import detach_self_reports


def get_reviewable_erasure_requests(user: User) -> QuerySet[ErasureRequest]:
    """Return the open requests that `user` may decide. The two-person rule excludes their own."""
    in_scope = Q() if user.is_staff else Q(patient__in=get_editable_patients(user))
    open_requests = ErasureRequest.objects.filter(in_scope, state=ErasureRequest.State.OPEN)
    return open_requests.exclude(asked_by=user)


@transaction.atomic
def request_erasure(*, patient: Patient, user: User) -> None:
    """Open an erasure request and notify its possible reviewers, unless one is already open."""
    patient = lock_visible_patient(patient.pk, user)
    request, is_created = patient.erasures.get_or_create(
        state=ErasureRequest.State.OPEN, defaults={"asked_by": user}
    )
    if is_created:
        Alert.objects.create(patient=patient, reason=AlertReason.ERASURE)
        for reviewer in {*get_active_admins(), *get_care_team_clinicians(patient)} - {user}:
            queue_mail(MailKind.OVERSIGHT, reviewer, request.get_absolute_url())


@transaction.atomic
def decline_erasure(*, request: ErasureRequest, user: User, answer: str) -> None:
    """Decline `request` with the explanation `answer`, and notify the patient."""
    patient = _record_decision(request, user, state=ErasureRequest.State.DECLINED, answer=answer)
    close_alerts(patient.alerts.filter(reason=AlertReason.ERASURE), user)
    if patient.user:
        privacy_path = reverse("gait:patient_privacy", args=[patient.pk])
        queue_mail(MailKind.ERASURE_DECLINED, patient.user, privacy_path)


@transaction.atomic
def erase_patient(*, request: ErasureRequest, user: User) -> None:
    """Delete the patient's rows, mail and unused logins, and queue the deletion of their files.

    This includes recordings of the patient that were misfiled in another patient's record.
    """
    patient = _record_decision(request, user, state=ErasureRequest.State.ERASED)
    recording_rows = Recording.objects.filter(Q(patient=patient) | Q(refiled_to=patient))
    recordings = list(recording_rows.select_for_update())
    reports = list(patient.shared_reports.all())
    erasure_requests = list(patient.erasures.all())
    storage_prefixes = _list_storage_prefixes(patient, recordings)
    household_users = {patient.user, *patient.carers.all()}
    Mail.objects.filter(path__in=[report.link for report in reports]).delete()
    patient.erasures.update(answer="")
    # A fall reported with a misfiled recording belongs to the record that it was reported in.
    for recording in recordings:
        if recording.patient_id != patient.pk:
            detach_self_reports(recording)
    recording_rows.delete()
    Patient.objects.filter(pk=patient.pk).delete()
    deleted_addresses = []
    for household_user in filter(None, household_users):
        if delete_user_if_unused(household_user):
            deleted_addresses.append(household_user.email)
    delete_stored_mail(
        addresses=deleted_addresses,
        identifiers=[
            *(str(row.pk) for row in (patient, *recordings, *erasure_requests)),
            *(report.pk.hex for report in reports),
        ],
    )
    if patient.user and patient.user.is_active:
        queue_mail(MailKind.ERASED, patient.user.email)
    ErasureRequest.objects.filter(pk=request.pk).update(pending_deletion_prefixes=storage_prefixes)
    async_task(ERASURE_TASK)


def _list_storage_prefixes(patient: Patient, recordings: Iterable[Recording]) -> list[str]:
    prefixes = {get_patient_prefix(patient.pk)}
    for recording in recordings:
        if recording.patient_id != patient.pk:
            prefixes.add(build_file_key(recording, "").rstrip("/"))
        # Releases before 0.3 stored a recording's files outside the patient's prefix.
        prefixes.add(f"{recording.pk.hex[:2]}/{recording.pk}")
    return sorted(prefixes)


def _record_decision(request: ErasureRequest, user: User, **fields: str) -> Patient:
    """Store `user`'s decision and `fields` in `request`, and return its locked patient.

    The patients whose records hold a misfiled recording of that patient are locked too.
    """
    if request.patient_id is None:
        raise AccessEndedError
    misfiled = Recording.objects.filter(refiled_to=request.patient_id)
    patients = lock_patients(request.patient_id, *misfiled.values_list("patient", flat=True))
    if not get_reviewable_erasure_requests(reload_active_user(user)).filter(pk=request.pk).exists():
        raise ConflictError(_("This was already decided, or you may no longer decide it."))
    ErasureRequest.objects.filter(pk=request.pk).update(
        decided_by=user, decided_at=timezone.now(), **fields
    )
    return patients[request.patient_id]
