"""The views for a user's own password, preferences and API tokens."""

from knox.models import AuthToken

from accounts.models import User
from tests.support.admin import get_messages


def test_change_password_stores_new_password(client, clinic):
    client.force_login(clinic.patient_user)
    data = {"oldpassword": "password", "password1": "a long walk", "password2": "a long walk"}
    assert client.post("/accounts/password/", data, follow=True).status_code == 200
    clinic.patient_user.refresh_from_db()
    assert clinic.patient_user.check_password("a long walk")


def test_revoke_token_reports_whether_it_existed(client, clinic):
    client.force_login(clinic.patient_user)
    own_token = AuthToken.objects.create(clinic.patient_user)[0]
    other_token = AuthToken.objects.create(clinic.other_patient_user)[0]
    results = [
        get_messages(client.post(f"/accounts/tokens/{token.token_key}/revoke/", follow=True))
        for token in (own_token, own_token, other_token)
    ]
    assert [result == "The token is revoked." for result in results] == [True, False, False]
    assert AuthToken.objects.get() == other_token


def test_edit_preferences_stores_submitted_fields(patient_client, clinic):
    data = {"time_zone": "Asia/Tokyo", "mail_results": "on"}
    assert patient_client.post("/accounts/preferences/", data).status_code == 302
    user = User.objects.get(pk=clinic.patient_user.pk)
    assert (user.time_zone, user.mail_results, user.mail_reminders) == ("Asia/Tokyo", True, False)
