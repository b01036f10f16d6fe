"""Seed a clinic with years of records: copies of one real assessment, with noisy measures."""

import json
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from django.core.files import File
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from accounts.models import CareTeam, Patient, Role, User
from gait.models import Assessment, Recording, Review, UploadMetadata, WalkRequest
from gait.models.conditions import Conditions
from gait.services.recordings import submit_recording
from gait.services.reviews import sign_review
from gait.tasks.analysis import analyze_recording
from ml.pose.track import dump_tracks, load_tracks

PATIENT_COUNT = 10_000
ASSESSMENT_COUNT = 200_000
LARGE_PATIENT_RECORDING_COUNT = 1_000
AUDIT_EVENT_COUNT = 1_000_000
_VARIANT_COUNT = 53
_CONDITIONS = Conditions(aid="none", footwear="shoes", help="none", pace="usual")

# One row per new recording. Patient R-0 gets the first `large_count`; the others share the rest.
_CREATE_PLAN = """
CREATE TEMPORARY TABLE plan AS
SELECT n, gen_random_uuid() AS recording_id, gen_random_uuid() AS assessment_id,
       patient.id AS patient_id,
       now() - CASE WHEN n < %(large_count)s THEN n + 1 ELSE n / 110.0 END * interval '1 day' AS at
FROM generate_series(1, %(copy_count)s) AS n JOIN accounts_patient AS patient
ON record_number = 'R-' ||
   CASE WHEN n < %(large_count)s THEN 0 ELSE 1 + n %% (%(patient_count)s - 1) END
ORDER BY at
"""
_CREATE_VARIANTS = """
CREATE TEMPORARY TABLE variant AS
SELECT ordinality - 1 AS number, value AS measures FROM jsonb_array_elements(%s) WITH ORDINALITY
"""
_INSERT_ALERTS = """
INSERT INTO gait_alert
       (id, patient_id, recording_id, reason, detail, measures, reporter_ids, created_at, closed_at)
SELECT gen_random_uuid(), patient_id, recording_id, CASE WHEN n % 1000 = 0 THEN 20 ELSE 50 END,
       '', '[]', '[]', at, CASE WHEN n % 100 > 0 THEN at END FROM plan
"""
_INSERT_AUDIT_EVENTS = """
INSERT INTO accounts_auditevent (at, action, actor, role, staff_email, ip, what, patients)
SELECT at, 'read', %s, 'clinician', %s, '127.0.0.1', 'GET walk', ARRAY[patient_id]
FROM plan, generate_series(1, %s) ORDER BY at
"""
# All but every hundredth recording are signed and released.
_IS_SIGNED = "n % 100 > 0"


def seed_clinic(video_path: Path) -> None:
    """Give every patient to one clinician, which is the worst case for the list pages."""
    User.objects.create_superuser("admin@example.org")
    clinician = User.objects.create_user("clinician@example.org")
    care_team = CareTeam.objects.create()
    care_team.clinicians.add(clinician)
    large_patient = _create_patients(care_team)
    assessment = _create_signed_assessment(large_patient, clinician, video_path)
    _copy_assessment(assessment, clinician)


def _create_patients(care_team: CareTeam) -> Patient:
    """Create every patient with a user and a walk request, and return the first."""
    users = User.objects.bulk_create(
        User(email=f"patient{index}@example.org", role=Role.PATIENT)
        for index in range(PATIENT_COUNT)
    )
    patients = []
    for index, user in enumerate(users):
        patient = Patient(
            user=user,
            care_team=care_team,
            name=f"Patient {user.pk.hex[:8]}",
            record_number=f"R-{index}",
            birth_date=date(1960, 1, 1),
            height_cm=170,
            films_at_home=True,
        )
        patient.update_search_text()
        patients.append(patient)
    Patient.objects.bulk_create(patients)
    today = timezone.localdate()
    WalkRequest.objects.bulk_create(
        WalkRequest(patient=patient, due_on=today + timedelta(20 if index % 30 else -40))
        for index, patient in enumerate(patients)
    )
    patients[0].consents.create(purpose="care", is_given=True)
    return patients[0]


def _create_signed_assessment(patient: Patient, clinician: User, video_path: Path) -> Assessment:
    with video_path.open("rb") as file:
        recording, _ = submit_recording(
            patient=patient,
            video=File(file, "walk.mp4"),
            user=clinician,
            metadata=UploadMetadata(conditions=_CONDITIONS),
        )
    analyze_recording(recording.pk)
    assessment = recording.assessments.get()
    # Mirror the stored track, so that timed uploads of this video are not detected as duplicates.
    track_path = Path(assessment.pose_track.path)
    tracks = load_tracks(track_path.read_bytes())
    mirrored_tracks = [replace(track, points=track.points * (-1, 1)) for track in tracks]
    track_path.write_bytes(dump_tracks(mirrored_tracks))
    review = Review(gait_type="normal")
    sign_review(assessment=assessment, review=review, user=clinician, release=True)
    return assessment


@transaction.atomic
def _copy_assessment(assessment: Assessment, clinician: User) -> None:
    """Copy `assessment` with its recording and review, and add alerts and audit events."""
    counts = {
        "copy_count": ASSESSMENT_COUNT - 1,
        "large_count": LARGE_PATIENT_RECORDING_COUNT,
        "patient_count": PATIENT_COUNT,
    }
    copy_recordings = _build_copy_sql(
        Recording,
        id="plan.recording_id",
        patient_id="plan.patient_id",
        walked_at="at",
        uploaded_at="at",
        digest="''",
        assessment_id="plan.assessment_id",
        released_id=f"CASE WHEN {_IS_SIGNED} THEN plan.assessment_id END",
    )
    copy_assessments = _build_copy_sql(
        Assessment,
        id="plan.assessment_id",
        recording_id="plan.recording_id",
        walked_at="at",
        measures="variant.measures",
    )
    copy_reviews = _build_copy_sql(
        Review, id="gen_random_uuid()", assessment_id="plan.assessment_id", signed_at="at"
    )
    with connection.cursor() as cursor:
        cursor.execute(_CREATE_PLAN, counts)
        cursor.execute(_CREATE_VARIANTS, [json.dumps(_build_measure_variants(assessment))])
        cursor.execute(copy_recordings)
        cursor.execute(copy_assessments)
        cursor.execute(f"{copy_reviews} AND {_IS_SIGNED}")
        cursor.execute(_INSERT_ALERTS)
        events_per_recording = AUDIT_EVENT_COUNT // ASSESSMENT_COUNT
        cursor.execute(_INSERT_AUDIT_EVENTS, [clinician.pk, clinician.email, events_per_recording])


def _build_measure_variants(assessment: Assessment) -> list[object]:
    """Return copies of the stored measures, each scaled by a random factor with an SD of 4%."""

    def scale_measure(measure: dict[str, float], factor: float) -> dict[str, float]:
        return {name: round(value * factor, 3) for name, value in measure.items()}

    rng = np.random.default_rng(0)
    return [
        {
            key: scale_measure(measure, rng.normal(1, 0.04))
            for key, measure in assessment.measures.items()
        }
        for _ in range(_VARIANT_COUNT)
    ]


def _build_copy_sql(model: type[Model], **column_expressions: str) -> str:
    """Return an INSERT that copies `model`'s only row once per plan row, with columns replaced."""
    table = model._meta.db_table
    columns = [str(field.column) for field in model._meta.concrete_fields]
    values = (column_expressions.get(column, f"original.{column}") for column in columns)
    return (
        f"INSERT INTO {table} ({', '.join(columns)}) SELECT {', '.join(values)} "
        f"FROM {table} AS original, plan, variant WHERE variant.number = n % {_VARIANT_COUNT}"
    )
