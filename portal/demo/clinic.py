"""Create the demo's users, patients and entries. `portal.demo.history` adds their recordings."""

import secrets
from datetime import date, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.models import CareTeam, Consent, Patient, Role, User
from gait.models import ClinicTest, Goal, Milestone, WalkRequest
from portal.demo.scenarios import RECORDING_INTERVAL_DAYS, SCENARIOS, PatientScenario
from portal.errors import SetupError

DEMO_EMAILS = {role: f"{role.value}@demo.invalid" for role in Role}


@transaction.atomic
def activate_demo() -> list[tuple[str, str, str]]:
    """Create any missing demo rows, and reset the passwords.

    Return (role, email, password) for each demo user.
    """
    # Patients that a visitor adds to the demo do not make it a real clinic.
    # Serving without --demo does, because that deactivates the demo's users.
    is_demo_active = User.objects.filter(email__in=DEMO_EMAILS.values(), is_active=True).exists()
    has_real_patients = Patient.objects.filter(is_synthetic=False).exists()
    if settings.PUBLIC_URL or (has_real_patients and not is_demo_active):
        raise SetupError(
            "The demo must not share a real clinic's address or data. "
            "Run it with another GAIT_HOME, and without GAIT_PUBLIC_URL or DATABASE_URL."
        )
    users = {}
    credentials = []
    for role, email in DEMO_EMAILS.items():
        user, _ = User.objects.get_or_create(email=email, role=role)
        password = secrets.token_hex(8)
        user.name = f"Demo {role.label}"
        user.is_active = True
        user.set_password(password)
        user.save()
        users[role] = user
        credentials.append((role.value, email, password))
    for scenario in SCENARIOS:
        if not Patient.objects.filter(record_number__iexact=scenario.record_number).exists():
            patient = _create_patient(scenario, users)
            _create_entries(scenario, patient, users[Role.CLINICIAN])
    return credentials


def deactivate_demo() -> None:
    """Deactivate the demo's users, whose passwords were printed on a terminal."""
    User.objects.filter(email__in=DEMO_EMAILS.values()).update(is_active=False)


def _create_patient(scenario: PatientScenario, users: dict[Role, User]) -> Patient:
    clinician = users[Role.CLINICIAN]
    care_team = clinician.care_teams.first() or CareTeam.objects.create(name="Demo team")
    care_team.clinicians.add(clinician)
    patient_user = users[Role.PATIENT] if scenario.login_role == Role.PATIENT else None
    if patient_user:
        Patient.objects.filter(user=patient_user).update(user=None)
    patient = Patient.objects.create(
        user=patient_user,
        care_team=care_team,
        name=scenario.name,
        birth_date=date(1955, 1, 1),
        sex=Patient.Sex.UNSTATED,
        height_cm=round(100 * scenario.gaits[0].height_m),
        record_number=scenario.record_number,
        diagnosis=scenario.diagnosis,
        films_at_home=True,
        is_synthetic=True,
    )
    if scenario.login_role == Role.CARER:
        patient.carers.add(users[Role.CARER])
    patient.consents.create(
        purpose=Consent.Purpose.CARE,
        is_given=True,
        recorded_by=clinician,
        author_name=str(clinician),
        author_role=clinician.role,
    )
    return patient


def _create_entries(scenario: PatientScenario, patient: Patient, clinician: User) -> None:
    """Add a milestone, any goal, a timed test at every second recording, and a walk request."""
    today = timezone.localdate()
    Milestone.objects.create(
        patient=patient,
        author=clinician,
        day=today - timedelta(scenario.milestone.days_ago),
        kind=scenario.milestone.kind,
        text=scenario.milestone.text,
    )
    if scenario.goal_speed_mps:
        Goal.objects.create(
            patient=patient,
            author=clinician,
            measure="speed_mps",
            target=scenario.goal_speed_mps,
            words="To cross the road in time",
        )
    for index in range(0, len(scenario.gaits), 2):
        ClinicTest.objects.create(
            patient=patient,
            author=clinician,
            kind=ClinicTest.Kind.TEN_METRES,
            day=today - scenario.get_recording_age(index),
            seconds=round(10 / scenario.gaits[index].speed_mps, 1),
        )
    WalkRequest.objects.create(
        patient=patient,
        due_on=today + timedelta(scenario.due_in_days),
        every_days=RECORDING_INTERVAL_DAYS,
    )
