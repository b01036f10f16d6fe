"""Record a patient's consent."""

from collections.abc import Mapping
from uuid import UUID

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.errors import ConflictError
from accounts.mail.kinds import MailKind
from accounts.mail.outbox import queue_mail
from accounts.models import Consent, Patient, Role, User
from accounts.services.patient_locks import lock_visible_patient
from accounts.services.snapshots import Snapshot, check_snapshot, get_changes


def get_consents(patient: Patient) -> dict[str, bool | None]:
    """Return the current answer for each consent purpose, or None if it was never asked."""
    return {purpose: patient.get_consent(purpose) for purpose in Consent.Purpose.values}


def can_give_consent(user: User, patient: Patient, purpose: str) -> bool:
    """Return False if `user` is a carer and the current answer is a non-carer's refusal."""
    if _get_author_role(user, patient) != Role.CARER:
        return True
    return patient.get_consent(purpose) is not False or _is_answered_by_carer(patient, purpose)


@transaction.atomic
def record_consent(
    *, patient_id: UUID, answers: Mapping[str, bool], user: User, expected: Snapshot | None = None
) -> None:
    """Store the `answers` that differ, and mail the patient if someone else entered them."""
    patient = lock_visible_patient(patient_id, user)
    current = get_consents(patient)
    changes = get_changes(answers, current)
    author_role = _get_author_role(user, patient)
    for purpose, is_given in answers.items():
        # Repeating a carer's refusal makes it one that carers cannot reverse.
        if not is_given and author_role != Role.CARER and _is_answered_by_carer(patient, purpose):
            changes[purpose] = False
    if not changes:
        return
    check_snapshot(expected, current)
    for purpose, is_given in changes.items():
        if is_given and not can_give_consent(user, patient, purpose):
            raise ConflictError(_("The patient said no. Only they or the clinic can change that."))
        patient.consents.create(
            purpose=purpose,
            is_given=is_given,
            recorded_by=user,
            author_name=str(user),
            author_role=author_role,
        )
    if patient.user and patient.user != user:
        queue_mail(
            MailKind.CONSENT_CHANGED,
            patient.user,
            reverse("gait:patient_privacy", args=[patient.pk]),
        )


def _is_answered_by_carer(patient: Patient, purpose: str) -> bool:
    latest_consent = patient.consents.filter(purpose=purpose).first()
    return latest_consent is not None and latest_consent.author_role == Role.CARER


def _get_author_role(user: User, patient: Patient) -> Role:
    """Return the relation of `user` to `patient`: one patient can be another's carer."""
    if user.is_clinician:
        return Role.CLINICIAN
    return Role.PATIENT if patient.user_id == user.pk else Role.CARER
