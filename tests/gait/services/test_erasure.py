"""Decisions on erasure requests. tests/security covers what an erasure deletes."""

import pytest

from tests.support.queue import run_queued_tasks


@pytest.mark.parametrize(
    ("decision", "expected_subject"), [("decline", "was not erased"), ("erase", "was erased")]
)
def test_erasure_decision_is_mailed_without_its_explanation(
    patient_client, clinician_client, clinic, patient_url, mailoutbox, decision, expected_subject
):
    patient_client.post(f"{patient_url}erase/")
    form = {"decision": decision, "answer": "Kept by law", "number": "R-1"}
    clinician_client.post(clinic.patient.erasures.get().get_absolute_url(), form)
    run_queued_tasks()
    (mail,) = (mail for mail in mailoutbox if mail.to == ["patient@example.org"])
    assert expected_subject in mail.subject
    assert "Kept by law" not in mail.body
