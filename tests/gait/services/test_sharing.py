"""Revocation of shared reports when their recipient loses access."""

import pytest

from accounts.models import User
from accounts.services.users import deactivate_users, delete_users
from gait.models import SharedReport

pytestmark = pytest.mark.slow


def get_open_report_addresses():
    return [report.address for report in SharedReport.objects.all() if report.is_open]


@pytest.mark.parametrize("new_email", ["right@example.org", ""])
def test_report_is_revoked_when_patient_email_changes(
    send_progress_report, clinician_client, patient_url, new_email
):
    for address in ("Patient@example.org", "gp@example.net"):
        send_progress_report(address)
    clinician_client.patch(f"/api{patient_url}", {"email": new_email}, "application/json")
    assert get_open_report_addresses() == ["gp@example.net"]


@pytest.mark.parametrize("remove_users", [deactivate_users, delete_users])
def test_report_is_revoked_when_recipient_is_removed(
    send_progress_report, clinic, carer, remove_users
):
    for address in (carer.email, "gp@example.net"):
        send_progress_report(address)
    remove_users(users=User.objects.filter(pk=carer.pk), actor=clinic.admin)
    assert get_open_report_addresses() == ["gp@example.net"]
