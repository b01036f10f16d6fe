"""A recording's detail page, and its upload without JavaScript."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from ml.subjects.clarification import THUMBNAIL_SIZE_PX
from tests.factories import AssessmentFactory, RecordingFactory
from tests.support.queue import run_queued_tasks
from tests.support.recordings import DEFAULT_CONDITIONS

HTMX_HEADERS = {"HX-Request": "true"}


def create_recording_with_question(patient, question):
    return RecordingFactory(
        patient=patient,
        status="refused",
        reason_code="question",
        question=question,
        original="original",
    )


@pytest.mark.slow
def test_show_recording_of_child_has_no_gait_type(
    clinician_client, clinic, submit_video, synthetic_video
):
    clinic.patient.birth_date = timezone.localdate() - timedelta(days=8 * 365)
    clinic.patient.save()
    recording = submit_video(synthetic_video.read_bytes())
    run_queued_tasks()
    text = clinician_client.get(recording.get_absolute_url()).text
    assert "not used for children" in text
    for adult_only_text in ('Gait type: <span class="accent">Normal', "Grad-CAM", "network saw"):
        assert adult_only_text not in text


def test_create_recording_without_javascript_shows_progress(patient_client, clinic):
    video = SimpleUploadedFile("walk.mp4", b"x")
    data = DEFAULT_CONDITIONS | {"video": video, "fell": "false", "suddenly_worse": "false"}
    page = patient_client.post(f"{clinic.patient.get_absolute_url()}upload/", data, follow=True)
    assert 'aria-current="step">Waiting' in page.text


def test_recording_poll_after_analysis_reloads_page(patient_client, clinic):
    recording = AssessmentFactory(recording__patient=clinic.patient).recording
    response = patient_client.get(recording.get_absolute_url(), headers=HTMX_HEADERS)
    assert response.headers["HX-Refresh"] == "true"


def test_recording_poll_with_unchanged_status_returns_204(patient_client, clinic):
    url = f"{RecordingFactory(patient=clinic.patient).get_absolute_url()}?shown=waiting"
    assert patient_client.get(url, headers=HTMX_HEADERS).status_code == 204
    assert patient_client.get(url).status_code == 200


def test_show_recording_with_subject_question_renders_each_candidate(patient_client, clinic):
    candidates = [{"number": number, "first_s": 1, "last_s": 4} for number in (3, 5)]
    question = {"asks": "walker", "choices": [3, 5], "candidates": candidates}
    recording = create_recording_with_question(clinic.patient, question)
    text = patient_client.get(recording.get_absolute_url()).text
    size_px = THUMBNAIL_SIZE_PX
    assert f'viewBox="{size_px} 0 {size_px} {size_px}"' in text
    assert 'name="walker" value="5"' in text
    assert "Film it again" in text


def test_show_recording_with_speed_question_renders_each_choice(patient_client, clinic):
    question = {"asks": "slowed_by", "choices": [1, 4], "candidates": []}
    recording = create_recording_with_question(clinic.patient, question)
    text = patient_client.get(recording.get_absolute_url()).text
    assert 'name="slowed_by" value="4" required> <span>In slow motion, at a quarter' in text
