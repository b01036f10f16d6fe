"""Who can upload a recording, by role, clearance and consent."""

import pytest

from accounts.models import Role
from gait.services.upload_eligibility import UploadEligibility, get_upload_eligibility
from tests.factories import ConsentFactory, PatientFactory, UserFactory


@pytest.mark.parametrize(
    ("role", "films_at_home", "consent", "expected"),
    [
        (Role.PATIENT, True, True, UploadEligibility.ELIGIBLE),
        (Role.PATIENT, True, None, UploadEligibility.CONSENT_UNRECORDED),
        (Role.CARER, True, None, UploadEligibility.CONSENT_UNRECORDED),
        (Role.PATIENT, False, None, UploadEligibility.NOT_CLEARED),
        (Role.PATIENT, False, False, UploadEligibility.CONSENT_WITHDRAWN),
        (Role.CLINICIAN, False, None, UploadEligibility.ELIGIBLE),
        (Role.CLINICIAN, True, False, UploadEligibility.CONSENT_WITHDRAWN),
    ],
)
def test_get_upload_eligibility_by_role_and_consent(db, role, films_at_home, consent, expected):
    patient = PatientFactory(films_at_home=films_at_home)
    if consent is not None:
        ConsentFactory(patient=patient, is_given=consent)
    assert get_upload_eligibility(UserFactory.build(role=role), patient) is expected
