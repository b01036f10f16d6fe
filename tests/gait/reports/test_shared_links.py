"""Reports that a clinician sends as an expiring link."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from gait.models import SharedReport
from tests.support.queue import run_queued_tasks
from tests.support.text import extract_link, extract_pdf_text

pytestmark = pytest.mark.slow


@pytest.fixture
def send_report(clinician_client, mailoutbox):
    """Return a function that sends a recording's or patient's report and returns the mailed links.

    It submits the form twice, as a double click does.
    """

    def send_report(subject, address="doctor@example.org", reader="professional", **fields):
        run_queued_tasks()
        mailoutbox.clear()
        form_data = {"address": address, "days": 7, "reader": reader, **fields}
        for _ in range(2):
            clinician_client.post(f"{subject.get_absolute_url()}send/?version=1", form_data)
        run_queued_tasks()
        return [extract_link(mail.body) for mail in mailoutbox]

    return send_report


def open_link(link):
    """Request the report as an anonymous visitor."""
    return Client().post(link)


def test_link_opens_until_expired_or_revoked(
    assessed_recording, sign_review, send_report, clinician_client, clinic
):
    assert send_report(assessed_recording) == []
    sign_review(assessed_recording, "steppage")
    (assessment_link,) = send_report(assessed_recording)
    (progress_link,) = send_report(clinic.patient)
    assert "Test Patient" not in Client().get(assessment_link).text
    assert "Steppage" in extract_pdf_text(open_link(assessment_link).getvalue())
    assert open_link(assessment_link[:-3] + "/").status_code == 404
    progress_report = SharedReport.objects.get(assessment=None)
    clinician_client.post(f"/patients/{clinic.patient.pk}/reports/{progress_report.pk}/revoke/")
    assert open_link(assessment_link).status_code == 200
    assert open_link(progress_link).status_code == 410
    SharedReport.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert open_link(assessment_link).status_code == 410


@pytest.mark.parametrize(
    ("address", "reader"),
    [("Patient@example.org", "professional"), ("son@example.org", "household")],
)
def test_report_for_household_omits_unreleased_review(
    assessed_recording, sign_review, send_report, address, reader
):
    sign_review(assessed_recording, "steppage")
    (link,) = send_report(assessed_recording, address, reader)
    assert "steppage" not in extract_pdf_text(open_link(link).getvalue()).lower()


def test_withholding_review_revokes_only_patient_link(
    assessed_recording, sign_review, send_report, clinician_client
):
    sign_review(assessed_recording, release="on")
    (professional_link,) = send_report(assessed_recording)
    (patient_link,) = send_report(assessed_recording, "patient@example.org")
    clinician_client.post(f"/walks/{assessed_recording.pk}/mark/", {"as": "withheld"})
    assert open_link(professional_link).status_code == 200
    assert open_link(patient_link).status_code == 410


def test_sent_progress_report_shows_selected_series(create_assessed_recording, send_report, clinic):
    baseline = create_assessed_recording(1.2, days_ago=30)
    create_assessed_recording(0.8, days_ago=20)
    create_assessed_recording(0.7, aid="stick")
    assert send_report(clinic.patient) == []
    (link,) = send_report(clinic.patient, like=baseline.conditions.key)
    assert "Possibly worse" in extract_pdf_text(open_link(link).getvalue())


@pytest.mark.parametrize("action_path", ["retract/", "review/"])
def test_retraction_or_amendment_revokes_links(
    assessed_recording, sign_review, send_report, clinician_client, clinic, action_path
):
    sign_review(assessed_recording)
    links = send_report(assessed_recording) + send_report(clinic.patient)
    form_data = {"reason": "Mixed up", "gait_type": "other", "version": 1, "amends": "True"}
    clinician_client.post(assessed_recording.get_absolute_url() + action_path, form_data)
    assert [open_link(link).status_code for link in links] == [410, 410]
