"""The worklist and the patient search."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from gait.models import Alert, AlertReason, WalkRequest
from tests.factories import PatientFactory
from tests.support.queue import run_queued_tasks


def search_patients(client, **filters):
    return client.post("/patients/", filters, follow=True)


@pytest.mark.slow
def test_worklist_orders_by_urgency_in_constant_queries(
    clinic, clinician_client, create_assessed_recording, submit_video
):
    overdue, unreviewed, unmeasured, fallen, _without_alerts = (
        PatientFactory(care_team=clinic.patient.care_team, name=f"Patient {letter}")
        for letter in "VWXYZ"
    )
    create_assessed_recording(patient=unreviewed)
    with CaptureQueriesContext(connection) as queries:
        clinician_client.get("/")
    expected_query_count = len(queries)
    WalkRequest.objects.create(patient=overdue, due_on=timezone.localdate() - timedelta(days=4))
    submit_video(b"x", patient=unmeasured)
    submit_video(b"x", patient=fallen, fell=True)
    run_queued_tasks()

    with CaptureQueriesContext(connection) as queries:
        worklist = clinician_client.get("/")
    assert len(queries) == expected_query_count
    assert list(worklist.context["page"]) == [fallen, unmeasured, unreviewed, overdue]
    for label in ("Reported a fall", "could not be measured", "Awaiting review", "overdue since"):
        assert label in worklist.text.partition("worklist")[2]
    filtered = search_patients(clinician_client, reason=AlertReason.OVERDUE)
    assert list(filtered.context["page"]) == [overdue]


def test_patient_search_ignores_case_accents_and_word_order(clinic, clinician_client):
    expected = PatientFactory(
        care_team=clinic.patient.care_team, name="Test Łódź-Müller", record_number="N-2"
    )
    for query in ("lodz", "MÜLLER, test", "n-2", "Mu\u0308ller 1970-06"):
        assert list(search_patients(clinician_client, q=query).context["page"]) == [expected]


@pytest.mark.parametrize("query", ["%", "other_"])
def test_patient_search_matches_no_wildcard_or_other_team(clinician_client, query):
    assert "Nobody in your care teams" in search_patients(clinician_client, q=query).text


@pytest.mark.slow
def test_self_report_alert_stays_open_after_signing(
    create_assessed_recording, sign_review, clinician_client, clinic
):
    sign_review(create_assessed_recording(suddenly_worse=True))
    alert = Alert.objects.get(closed_at=None)
    assert alert.reason == AlertReason.SUDDEN_DECLINE
    clinician_client.post(f"/patients/{clinic.patient.pk}/alerts/{alert.pk}/close/")
    assert "Nobody needs attention" in clinician_client.get("/").text
