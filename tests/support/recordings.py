"""Upload metadata, and reviewed recordings for fine-tuning."""

from datetime import date
from itertools import count

from django.core.files.base import ContentFile

from ml.pose.track import dump_tracks
from ml.synthetic.motion import SyntheticGait
from tests.factories import AssessmentFactory, ConsentFactory, PatientFactory, ReviewFactory
from tests.support.tracks import create_exact_track

DEFAULT_CONDITIONS = {
    "aid": "none",
    "footwear": "shoes",
    "help": "none",
    "pace": "usual",
    "medication": "none",
}
LEANING_BACK = "leaning-back"
_patient_indices = count()


def create_gait_for_label(label, index=0):
    """Return a synthetic gait of type `label`, varied slightly by `index`."""
    stoop_deg = -28 if label == LEANING_BACK else 0
    return SyntheticGait(stride_scale=0.9 + index % 4 / 30, trunk_lean_deg=stoop_deg + index % 3)


def create_reviewed_recording(clinician, label, *, consents=True, age=60, **patient_fields):
    """Create a patient with one recording that `clinician` has signed as `label`.

    `consents` is the patient's consent to training, or None if they were never asked.
    """
    index = next(_patient_indices)
    patient = PatientFactory(
        care_team=clinician.care_teams.first(),
        name=f"Test {index}",
        birth_date=date(1960, 1, 1),
        sex="",
        record_number=f"T-{index}",
        **patient_fields,
    )
    if consents is not None:
        ConsentFactory(patient=patient, purpose="training", is_given=consents)
    track = create_exact_track(create_gait_for_label(label, index), seconds=4)
    assessment = AssessmentFactory(
        recording__patient=patient,
        subject={"height_cm": 170, "age": age, "sex": None},
        pose_track=ContentFile(dump_tracks([track]), "pose_track.npz"),
    )
    ReviewFactory(assessment=assessment, gait_type=label, signed_by=clinician)
    return assessment.recording
