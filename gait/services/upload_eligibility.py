"""Decide whether a user can upload a recording for a patient, and if not, why."""

from enum import Enum, auto

from accounts.models import Consent, Patient, User
from accounts.permissions import can_upload


class UploadEligibility(Enum):
    ELIGIBLE = auto()
    CONSENT_UNRECORDED = auto()
    """The upload is permitted, but a patient or carer is first asked for consent to care."""
    CONSENT_WITHDRAWN = auto()
    NOT_CLEARED = auto()
    """The care team has not cleared the patient to record at home."""


def get_upload_eligibility(user: User, patient: Patient) -> UploadEligibility:
    """Classify the result of `can_upload`, which every upload service enforces."""
    consent = patient.get_consent(Consent.Purpose.CARE)
    if not can_upload(user, patient):
        if consent is False:
            return UploadEligibility.CONSENT_WITHDRAWN
        return UploadEligibility.NOT_CLEARED
    if consent is None and not user.is_clinician:
        return UploadEligibility.CONSENT_UNRECORDED
    return UploadEligibility.ELIGIBLE
