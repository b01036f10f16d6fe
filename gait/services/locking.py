"""Lock a recording's row, after its patient's row, and check access again under the lock.

See `accounts.services.patient_locks` for the lock order.
"""

from django.utils.translation import gettext as _

from accounts.errors import AccessEndedError, ConflictError
from accounts.models import Patient, User
from accounts.services.patient_locks import (
    lock_editable_patient,
    lock_patient,
    lock_visible_patient,
)
from gait.models import Recording


def lock_recording(recording: Recording) -> Recording:
    """Lock and reload `recording` without an access check, for a worker or an admin."""
    return _reload_recording(recording, lock_patient(recording.patient_id))


def lock_visible_recording(recording: Recording, user: User) -> Recording:
    """Lock and reload `recording`, which `user` must be able to read and is not retracted."""
    return _check_not_retracted(
        _reload_recording(recording, lock_visible_patient(recording.patient_id, user))
    )


def lock_editable_recording(
    recording: Recording, user: User, *, allow_retracted: bool = False
) -> Recording:
    """Lock and reload `recording`, whose patient `user` must be able to edit."""
    current = _reload_recording(recording, lock_editable_patient(recording.patient_id, user))
    return current if allow_retracted else _check_not_retracted(current)


def _reload_recording(recording: Recording, patient: Patient) -> Recording:
    rows = patient.recordings.select_for_update(no_key=True)
    # Erasing the patient to whom a retracted recording was refiled deletes that recording too.
    if not (current := rows.filter(pk=recording.pk).first()):
        raise AccessEndedError
    return current


def _check_not_retracted(recording: Recording) -> Recording:
    if recording.retracted_at:
        raise ConflictError(_("This walk has been retracted."))
    return recording
