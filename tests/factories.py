"""Factories for database rows. They bypass the services, so they queue no task and no mail."""

from datetime import date

import factory
from factory.django import DjangoModelFactory, Password

from accounts.models import CareTeam, Consent, Patient, Role, User
from gait.models import Assessment, Recording, Review
from ml.core.version import get_code_version

PASSWORD = "password"


class BaseFactory(DjangoModelFactory):
    class Meta:
        abstract = True
        skip_postgeneration_save = True


class UserFactory(BaseFactory):
    """An active clinician, unless `role` is given."""

    class Meta:
        model = User

    email = factory.Sequence(lambda index: f"user-{index}@example.org")
    password = Password(PASSWORD)
    role = Role.CLINICIAN


class CareTeamFactory(BaseFactory):
    """A care team whose members are `clinicians`, none by default."""

    class Meta:
        model = CareTeam

    name = factory.Sequence(lambda index: f"Team {index}")

    @factory.post_generation
    def clinicians(self, create, members):
        if create and members:
            self.clinicians.add(*members)


class PatientFactory(BaseFactory):
    """An adult with no login and no recorded consent."""

    class Meta:
        model = Patient

    care_team = factory.SubFactory(CareTeamFactory)
    name = factory.Sequence(lambda index: f"Patient {index}")
    birth_date = date(1970, 6, 1)
    sex = Patient.Sex.FEMALE
    height_cm = 170
    record_number = factory.Sequence(lambda index: f"P-{index}")


class ConsentFactory(BaseFactory):
    class Meta:
        model = Consent

    patient = factory.SubFactory(PatientFactory)
    purpose = Consent.Purpose.CARE
    is_given = True


class RecordingFactory(BaseFactory):
    """A recording that awaits analysis and has no video file."""

    class Meta:
        model = Recording

    patient = factory.SubFactory(PatientFactory)
    height_cm = 170


class AssessmentFactory(BaseFactory):
    """An assessment with no measures and no files. It becomes its recording's current version."""

    class Meta:
        model = Assessment

    recording = factory.SubFactory(RecordingFactory, status="done")
    subject = factory.Dict({"height_cm": 170, "age": 60, "sex": None})
    gait_type = factory.LazyFunction(lambda: {"label": "uncertain", "probabilities": {}})
    versions = factory.LazyFunction(lambda: {"code": get_code_version()})
    measures = factory.LazyFunction(dict)
    curves = factory.LazyFunction(dict)
    events = factory.LazyFunction(list)
    remarks = factory.LazyFunction(list)
    findings = factory.LazyFunction(list)

    @factory.post_generation
    def set_as_current(self, create, _extracted):
        if create:
            self.recording.assessment = self
            self.recording.save(update_fields=["assessment"])


class ReviewFactory(BaseFactory):
    class Meta:
        model = Review

    assessment = factory.SubFactory(AssessmentFactory)
    gait_type = "normal"
    signed_by = factory.SubFactory(UserFactory)
