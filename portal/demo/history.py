"""Render, upload and sign the demo's recordings, oldest first.

This runs beside the portal and then exits. If it is interrupted, the next start resumes it.
"""

import time
from contextlib import suppress
from pathlib import Path

from django.core.files import File
from django.core.files.temp import NamedTemporaryFile

from accounts.errors import ConflictError
from accounts.models import Patient, Role, User
from gait.models import Recording, Review, UploadMetadata
from gait.models.conditions import Conditions
from gait.services.recordings import submit_recording
from gait.services.reviews import sign_review
from ml.synthetic.rendering import render_gait
from ml.video.encode import write_mp4
from portal.demo.clinic import DEMO_EMAILS
from portal.demo.scenarios import SCENARIOS, PatientScenario

_CONDITIONS = Conditions(aid="none", footwear="shoes", help="none", pace="usual", medication="none")
_VIDEO_SIZE_PX = (800, 450)
_POLL_INTERVAL_S = 0.2


def seed_recordings() -> None:
    """Upload every scenario's recordings, and sign all but the last of an unreviewed scenario."""
    clinician = User.objects.get(email=DEMO_EMAILS[Role.CLINICIAN])
    for index in range(len(SCENARIOS[0].gaits)):
        # Queue one recording per patient at a time, so that a visitor's upload waits for few.
        recordings = [
            _get_or_upload_recording(scenario, index, clinician) for scenario in SCENARIOS
        ]
        for scenario, recording in zip(SCENARIOS, recordings, strict=True):
            if recording is None:
                continue
            _wait_for_analysis(recording)
            is_last = index + 1 == len(scenario.gaits)
            if not is_last or scenario.is_fully_reviewed:
                _sign_first_version(recording, clinician)


def _get_or_upload_recording(
    scenario: PatientScenario, index: int, clinician: User
) -> Recording | None:
    """Return recording `index` of `scenario`, or None if its patient takes no more uploads."""
    patients = Patient.objects.filter(record_number=scenario.record_number, is_synthetic=True)
    patient = patients.first()
    if patient is None:
        return None
    file_name = f"synthetic-walk-{index + 1}.mp4"
    if recording := patient.recordings.filter(original_name=file_name).first():
        return recording
    demo_created_at = patient.milestones.earliest("created_at").created_at
    walked_at = demo_created_at - scenario.get_recording_age(index)
    metadata = UploadMetadata(
        conditions=_CONDITIONS,
        fell=False,
        suddenly_worse=False,
        walked_at=walked_at,
        uploaded_at=walked_at,
    )
    # A visitor may have withdrawn the consent, or moved the patient to another care team.
    with suppress(ConflictError), NamedTemporaryFile() as file:
        write_mp4(render_gait(scenario.gaits[index], size=_VIDEO_SIZE_PX), Path(file.name))
        recording, _ = submit_recording(
            patient=patient, video=File(file, file_name), user=clinician, metadata=metadata
        )
        return recording
    return None


def _wait_for_analysis(recording: Recording) -> None:
    while recording.is_unfinished:
        time.sleep(_POLL_INTERVAL_S)
        recording.refresh_from_db()


def _sign_first_version(recording: Recording, clinician: User) -> None:
    assessment = recording.assessment
    if assessment and assessment.version == 1:
        review = Review(
            gait_type=assessment.predicted_gait_type.label,
            comment="A synthetic review of a drawn walk.",
        )
        # It may be signed already.
        with suppress(ConflictError):
            sign_review(assessment=assessment, review=review, user=clinician, release=True)
