from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from gait.models import Recording
from tests.support.queue import run_queued_tasks


@pytest.fixture
def upload_video(token_client, clinic):
    """Return a function that uploads a video in one request and returns the response."""
    url = f"/api/patients/{clinic.patient.pk}/recordings/"

    def upload_video(name, content, **request_options):
        video = SimpleUploadedFile(name, content)
        return token_client.post(url, {"video": video}, **request_options)

    return upload_video


@pytest.mark.slow
def test_upload_produces_assessment_and_files(token_client, upload_video, synthetic_video):
    response = upload_video("walk.mp4", synthetic_video.read_bytes())
    assert response.status_code == 201
    assert response.json()["status"] == "waiting"
    assert response.json()["assessment"] is None
    run_queued_tasks()
    recording = token_client.get(response.headers["Location"]).json()
    assessment = recording["assessment"]
    assert assessment["gait_type"]["label"] == "normal"
    assert assessment["measures"]["cadence_spm"]["value"] == pytest.approx(108, abs=2)
    files = {name: token_client.get(url).getvalue() for name, url in recording["files"].items()}
    assert files["original"] == synthetic_video.read_bytes()
    for name in ("gei", "sei", "saliency", "grad_cam"):
        assert files[name].startswith(b"\x89PNG")


@pytest.mark.slow
def test_upload_of_empty_file_is_rejected_by_worker(token_client, upload_video):
    url = upload_video("walk.mp4", b"").json()["url"]
    run_queued_tasks()
    assert token_client.get(url).json()["reason"]["code"] == "not_a_video"


def test_oversized_upload_is_rejected_before_reading(upload_video):
    response = upload_video("walk.mp4", b"x", CONTENT_LENGTH=str(2 * 10**9))
    assert response.status_code == 413
    assert "1 GB" in response.json()["detail"]
    assert not Recording.objects.exists()


@pytest.mark.slow
def test_video_file_supports_range_requests_without_caching(token_client, assessed_recording):
    url = f"/api/recordings/{assessed_recording.pk}/files/video/"
    response = token_client.get(url, headers={"Range": "bytes=4-7", "Accept": "video/*"})
    assert response.status_code == 206
    assert response.getvalue() == b"ftyp"
    assert response.headers["Content-Type"] == "video/mp4"
    assert response.headers["Cache-Control"] == "no-store"


def test_uploaded_html_is_served_as_attachment(token_client, upload_video):
    file_urls = upload_video('é";x.html', b"<script>alert(1)</script>").json()["files"]
    response = token_client.get(file_urls["original"])
    assert response.getvalue().startswith(b"<script>")
    assert response.headers["Content-Type"] == "application/octet-stream"
    assert response.headers["Content-Disposition"].startswith("attachment")


def test_recording_list_is_filtered_and_paginated(token_client, submit_video):
    for day in (1, 2, 3):
        submit_video(bytes(day), walked_on=date(2020, 1, day))
    url = "/api/recordings/?walked_after=2020-01-02&status=waiting&page_size=1"
    first_page = token_client.get(url).json()
    second_page = token_client.get(first_page["next"]).json()
    assert first_page["count"] == 2
    assert first_page["results"][0]["walked_at"].startswith("2020-01-03")
    assert second_page["results"][0]["walked_at"].startswith("2020-01-02")


def test_recording_list_rejects_malformed_filter(token_client):
    assert token_client.get("/api/recordings/?patient=x").status_code == 400
