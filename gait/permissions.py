"""Read permissions for recordings, assessments, reviews and their files."""

from django.db.models import F, Q, QuerySet
from django.db.models.fields.files import FieldFile
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404

from accounts.models import User
from accounts.permissions import get_editable_patients, get_visible_patients
from gait.models import Assessment, Recording, Review


def get_visible_recordings(user: User) -> QuerySet[Recording]:
    """Return the recordings that `user` may read.

    A retracted recording may show another patient, so only clinicians can read it.
    """
    recordings = Recording.objects.filter(patient__in=get_visible_patients(user))
    recordings = recordings.select_related("patient", "assessment__review", "assessment__recording")
    return recordings if user.is_clinician else recordings.exclude_retracted()


def get_editable_recordings(user: User) -> QuerySet[Recording]:
    """Return the recordings that `user` may review or correct. Services refuse retracted ones."""
    return get_visible_recordings(user).filter(patient__in=get_editable_patients(user))


def get_visible_assessments(user: User) -> QuerySet[Assessment]:
    """Return every version for a clinician, and the newest and released ones for other users.

    The assessments of a retracted recording are omitted for every user.
    """
    assessments = Assessment.objects.filter(
        recording__patient__in=get_visible_patients(user), recording__retracted_at=None
    ).select_related("recording__patient", "review")
    if user.is_clinician:
        return assessments
    return assessments.filter(Q(pk=F("recording__assessment")) | Q(pk=F("recording__released")))


def get_current_assessments(user: User) -> QuerySet[Assessment]:
    """Return one assessment per recording.

    This is the newest version, except that a patient or carer gets the released version, if any.
    """
    preferred_field = "recording__assessment" if user.is_clinician else "recording__released"
    return get_visible_assessments(user).filter(
        pk=Coalesce(preferred_field, "recording__assessment")
    )


def get_assessment_version_or_404(
    user: User, recording: Recording, version: str | None
) -> Assessment | None:
    """Return the assessment numbered `version`, or the newest, if any, when `version` is None."""
    newest = recording.assessment
    if version is None or (newest and version == str(newest.version)):
        return newest
    # Versions start at 1, so a malformed or oversized `version` matches no row.
    version_number = int(version) if version.isdecimal() and len(version) < 9 else 0
    return get_object_or_404(
        get_visible_assessments(user), recording=recording, version=version_number
    )


def get_visible_reviews(user: User) -> QuerySet[Review]:
    """Return every review for a clinician, and the released ones for other users.

    The reviews of a retracted recording are omitted for every user.
    """
    reviews = Review.objects.filter(
        assessment__recording__patient__in=get_visible_patients(user),
        assessment__recording__retracted_at=None,
    ).select_related("assessment__recording__patient")
    if user.is_clinician:
        return reviews
    return reviews.filter(assessment=F("assessment__recording__released"))


def can_view_interpretation(user: User) -> bool:
    """Return whether `user` may read the classifier's output.

    The output can suggest a disease, which a patient should hear about from a clinician.
    """
    return user.is_clinician


def get_visible_review(user: User, assessment: Assessment) -> Review | None:
    """Return the review of `assessment`, if `user` may read it.

    A released review is the only way in which a gait type is disclosed to a patient.
    """
    is_released = assessment.recording.released_id == assessment.pk
    return assessment.signed_review if user.is_clinician or is_released else None


def get_visible_condition(user: User, assessment: Assessment) -> str | None:
    """Return the medical condition associated with the gait type, if `user` may read it."""
    if user.is_clinician:
        return assessment.condition
    review = get_visible_review(user, assessment)
    return review.condition if review and review.names_condition else None


def can_view_model_card(user: User) -> bool:
    return can_view_interpretation(user) or user.is_staff


def get_visible_files(
    user: User, recording: Recording, assessment: Assessment | None
) -> dict[str, FieldFile]:
    """Return the existing files that `user` may download, keyed by their names in the API."""
    files = {"original": recording.original, "video": recording.playback}
    if recording.question and (recording.open_question or user.is_clinician):
        files["candidates"] = recording.candidates
    if assessment:
        files["overlay"] = assessment.overlay
    if assessment and can_view_interpretation(user):
        files |= {
            "gei": assessment.gei,
            "sei": assessment.sei,
            "saliency": assessment.saliency,
            "grad_cam": assessment.grad_cam,
            "pose_track": assessment.pose_track,
        }
    return {name: file for name, file in files.items() if file}
