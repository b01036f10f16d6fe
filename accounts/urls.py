"""URLs for sign-in, account settings, care teams and patients' details."""

from allauth.account import views as allauth
from allauth.account.decorators import reauthentication_required
from allauth.usersessions.views import list_usersessions
from django.urls import include, path

from accounts.views import account, patient_import, patients, teams

_account_patterns = [
    path(
        "accounts/welcome/<uidb64>/<token>/",
        account.ChoosePasswordView.as_view(),
        name="password_set",
    ),
    path("accounts/preferences/", account.edit_preferences, name="preferences"),
    path("accounts/tokens/", account.manage_tokens, name="token_list"),
    path("accounts/tokens/<slug:key>/revoke/", account.revoke_token, name="token_revoke"),
    path("teams/", teams.list_care_teams, name="care_team_list"),
    path(
        "teams/requests/<uuid:request_id>/",
        teams.decide_membership,
        name="membership_request_decide",
    ),
    path("patients/import/", patient_import.import_patients, name="patient_import"),
    path("patients/new/", patients.edit_patient, name="patient_create"),
    path("patients/<uuid:patient_id>/edit/", patients.edit_patient, name="patient_update"),
    path(
        "patients/<uuid:patient_id>/invite/", patients.resend_invitation, name="invitation_resend"
    ),
]

# Only these of allauth's views: users cannot sign up or change their own email address.
# Their names have no namespace, because allauth reverses them without one.
urlpatterns = [
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/", allauth.password_change, name="account_change_password"),
    path("accounts/reset/", allauth.password_reset, name="account_reset_password"),
    path("accounts/reset/sent/", allauth.password_reset_done, name="account_reset_password_done"),
    path("accounts/reauthenticate/", allauth.reauthenticate, name="account_reauthenticate"),
    path("accounts/second-factor/", include("allauth.mfa.urls")),
    path(
        "accounts/sessions/",
        reauthentication_required(list_usersessions, allow_get=True),
        name="usersessions_list",
    ),
    path("", include((_account_patterns, "accounts"))),
]
