"""Query counts stay constant as the data grows. benchmarks/speed measures the response times."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from gait.models import Assessment, Recording
from tests.factories import ReviewFactory


def create_reviewed_copy(source, patient, days_ago):
    """Copy the recording `source` and its assessment to `patient`, and add a review."""
    recording = Recording.objects.get(pk=source.pk)
    recording.pk = None
    recording.digest = ""
    recording.patient = patient
    recording.assessment = None
    recording.walked_at = timezone.now() - timedelta(days=days_ago)
    recording.save(force_insert=True)
    assessment = Assessment.objects.get(pk=source.assessment_id)
    assessment.pk = None
    assessment.recording = recording
    assessment.save(force_insert=True)
    ReviewFactory(assessment=assessment, signed_by=patient.care_team.clinicians.first())
    Recording.objects.filter(pk=recording.pk).update(assessment=assessment)


def count_queries(client, url):
    """Return the number of queries for a successful GET of `url`, including a streamed body."""
    with CaptureQueriesContext(connection) as queries:
        response = client.get(url)
        assert response.status_code == 200, url
        assert response.getvalue(), url
    return len(queries)


@pytest.mark.slow
def test_query_count_is_independent_of_row_count(clinician_client, clinic, assessed_recording):
    patient_url = clinic.patient.get_absolute_url()
    urls = [
        "/",
        "/patients/",
        "/models/",
        patient_url,
        f"{patient_url}trends/",
        f"{patient_url}walks/",
        assessed_recording.get_absolute_url(),
        *(f"/api/{name}/" for name in ("patients", "recordings", "assessments", "reviews")),
        "/api/export/csv/",
    ]

    def add_recordings(ages_days):
        for days_ago in ages_days:
            create_reviewed_copy(assessed_recording, clinic.patient, days_ago)
            create_reviewed_copy(assessed_recording, clinic.other_patient, days_ago)

    add_recordings(range(1, 3))
    expected_counts = {url: count_queries(clinician_client, url) for url in urls}
    clinic.other_patient.care_team = clinic.patient.care_team
    clinic.other_patient.save()
    add_recordings(range(3, 9))
    assert {url: count_queries(clinician_client, url) for url in urls} == expected_counts
