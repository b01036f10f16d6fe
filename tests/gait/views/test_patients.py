"""A patient's overview and home page."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.factories import RecordingFactory

pytestmark = pytest.mark.slow


def test_show_patient_lists_recordings_newest_first_in_constant_queries(
    clinician_client, clinic, assessed_recording
):
    url = clinic.patient.get_absolute_url()
    with CaptureQueriesContext(connection) as queries:
        clinician_client.get(url)
    expected_query_count = len(queries)
    older = RecordingFactory(patient=clinic.patient, walked_at=timezone.now() - timedelta(days=9))
    newer = RecordingFactory(patient=clinic.patient)
    with CaptureQueriesContext(connection) as queries:
        text = clinician_client.get(url).text
    assert len(queries) == expected_query_count
    offsets = [text.rindex(str(recording.pk)) for recording in (newer, assessed_recording, older)]
    assert offsets == sorted(offsets)


def test_patient_home_with_new_series_says_that_conditions_differ(
    create_assessed_recording, patient_client
):
    create_assessed_recording(1.2, days_ago=3, footwear="shoes")
    create_assessed_recording(0.5, days_ago=2, footwear="slippers")
    create_assessed_recording(0.5, days_ago=1, footwear="slippers")
    assert "made in another way" in patient_client.get("/", follow=True).text
