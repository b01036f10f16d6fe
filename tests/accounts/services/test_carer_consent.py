"""The limits on a carer who gives or withdraws consent for a patient."""

import pytest

from tests.support.queue import run_queued_tasks

CARE_REFUSED = {"care": False, "training": False}
CARE_GIVEN = {"care": True, "training": False}


@pytest.fixture
def patient_url(clinic):
    return clinic.patient.get_absolute_url()


def test_carer_consent_is_rejected_after_patient_withdrawal(
    patient_client, carer_client, clinic, patient_url
):
    patient_client.post(f"{patient_url}consent/", CARE_REFUSED)
    response = carer_client.get(f"{patient_url}upload/")
    assert response.status_code == 403
    assert "/consent/" not in response.text
    assert 'value="True"' not in carer_client.get(f"{patient_url}consent/").text
    assert carer_client.post(f"{patient_url}consent/", CARE_GIVEN).status_code == 409
    assert clinic.patient.get_consent("care") is False


def test_carer_consent_is_rejected_after_patient_repeats_refusal(
    patient_client, carer_client, patient_url
):
    for client in (carer_client, patient_client):
        client.post(f"{patient_url}consent/", CARE_REFUSED)
    assert carer_client.post(f"{patient_url}consent/", CARE_GIVEN).status_code == 409


def test_carer_consent_is_mailed_and_keeps_author_after_removal(
    carer, carer_client, clinician_client, patient_client, clinic, patient_url, mailoutbox
):
    for form in (CARE_REFUSED, CARE_GIVEN, CARE_GIVEN):
        carer_client.post(f"{patient_url}consent/", form)
    clinician_client.post(f"{patient_url}carers/{carer.pk}/remove/")
    run_queued_tasks()
    recipients = [mail.to for mail in mailoutbox if "consent" in mail.subject]
    assert recipients == [["patient@example.org"]] * 2
    assert clinic.patient.get_consent("care") is True
    assert "carer@example.org (carer)" in patient_client.get(f"{patient_url}privacy/").text
