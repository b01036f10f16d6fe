"""Sign or amend a review, and release it to or withhold it from the patient."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.errors import ConflictError
from accounts.models import User
from gait.models import Assessment, Recording, Review
from gait.services.alerts import ANALYSIS_REASONS, close_alerts
from gait.services.locking import lock_editable_recording
from gait.services.notifications import notify_release
from gait.services.sharing import revoke_recording_reports

STALE_RECORDING_MESSAGE = gettext_lazy(
    "This walk has changed since you opened it. Read it again first."
)


@transaction.atomic
def sign_review(
    *, assessment: Assessment, review: Review, user: User, release: bool, amends: bool = False
) -> Review:
    """Save `review` as `user`'s review of `assessment`, and release it if `release` is set.

    With `amends`, `assessment` must be signed already, and `review` goes on a new version. Without
    it, an existing review raises `ConflictError`, because a colleague may have signed meanwhile.
    """
    review.clean()
    recording = lock_editable_recording(assessment.recording, user)
    if recording.assessment_id != assessment.pk or recording.is_unfinished:
        raise ConflictError(STALE_RECORDING_MESSAGE)
    if Review.objects.filter(assessment=assessment).exists() != amends:
        raise ConflictError(
            _("It is not signed yet.") if amends else _("Someone has signed it. You can amend it.")
        )
    if amends:
        assessment = _create_amended_version(assessment)
    if recording.assessments.filter_signed().exists():
        revoke_recording_reports(recording=recording)
    review.assessment = assessment
    review.signed_by = user
    review.signed_name = str(user)
    review.save()
    recording.assessment = assessment
    # A superseded review must not remain visible to the patient.
    recording.released = assessment if release else None
    recording.save(update_fields=["assessment", "released"])
    assessment.recording = recording
    close_alerts(recording.alerts.filter(reason__in=ANALYSIS_REASONS), user)
    if release:
        notify_release(assessment)
    return review


def _create_amended_version(signed_assessment: Assessment) -> Assessment:
    """Save a copy of `signed_assessment`, with the same files, as the next version."""
    values = {
        field.attname: getattr(signed_assessment, field.attname)
        for field in Assessment._meta.concrete_fields
        if not field.primary_key
    }
    values["version"] = signed_assessment.version + 1
    values["is_amendment"] = True
    values["created_at"] = timezone.now()
    return Assessment.objects.create(**values)


@transaction.atomic
def release_review(*, assessment: Assessment, user: User) -> None:
    """Make the review of `assessment` visible to the patient and their carers, and mail them."""
    recording = lock_editable_recording(assessment.recording, user)
    is_signed = Review.objects.filter(assessment=assessment).exists()
    if recording.assessment_id != assessment.pk or not is_signed:
        raise ConflictError(_("Only the newest version can be released, once it is signed."))
    recording.released = assessment
    recording.save(update_fields=["released"])
    notify_release(assessment)


@transaction.atomic
def withhold_review(*, recording: Recording, user: User) -> None:
    """Hide the released review again, and revoke the household's reports that may contain it."""
    recording = lock_editable_recording(recording, user, allow_retracted=True)
    recording.released = None
    recording.save(update_fields=["released"])
    revoke_recording_reports(recording=recording, is_for_household=True)
