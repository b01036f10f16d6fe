"""The services that change a user."""

import pytest
from django.core.exceptions import PermissionDenied

from accounts.authentication.adapters import AccountAdapter
from accounts.errors import AccessEndedError
from accounts.models import Mail, User
from accounts.services.tokens import create_token
from accounts.services.users import invite_user, update_user


@pytest.mark.parametrize("is_active", [True, False])
def test_invite_user_returns_whether_mail_was_queued(clinic, is_active):
    clinic.patient_user.is_active = is_active
    assert invite_user(user=clinic.patient_user) is is_active
    assert Mail.objects.exists() is is_active


def test_credential_writes_with_stale_user_are_refused(clinic):
    update_user(user_id=clinic.clinician.pk, changes={"email": "a@example.org"}, actor=clinic.admin)
    with pytest.raises(PermissionDenied):
        AccountAdapter().set_password(clinic.clinician, "a long walk home")
    with pytest.raises(AccessEndedError):
        create_token(user=clinic.clinician)
    assert not User.objects.get(email="a@example.org").has_usable_password()
