"""Validate an upload's size and date. The worker decides whether the file is a usable video."""

from datetime import date

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Patient
from ml.core.errors import REJECTION_MESSAGES, RejectionReason
from ml.core.limits import MAX_VIDEO_BYTES

TOO_LARGE_MESSAGE = REJECTION_MESSAGES[RejectionReason.TOO_LARGE]


def validate_recording_date(patient: Patient, day: date) -> None:
    """Raise `ValidationError` unless `day` is after the patient's birth and not in the future."""
    if not patient.birth_date < day <= timezone.localdate():
        raise ValidationError(_("Enter a day between the patient's birth and today."))


def validate_upload_size(upload: File[bytes]) -> None:
    if upload.size > MAX_VIDEO_BYTES:
        raise ValidationError(TOO_LARGE_MESSAGE)
