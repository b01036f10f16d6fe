"""Clarification questions: which tracked person is the patient, and the slow-motion factor."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from gait.models import RecordingStatus
from ml.synthetic.motion import SyntheticGait
from ml.synthetic.rendering import render_gait
from ml.video.decode import Frame, read_frames, rotate_image
from ml.video.encode import write_mp4
from tests.support.queue import run_queued_tasks

pytestmark = pytest.mark.slow

FRAME_SIZE = (640, 360)


@pytest.fixture
def analyze_frames(submit_video, tmp_path):
    """Return a function that uploads frames as a video and returns the processed recording."""

    def analyze_frames(frames):
        video_path = tmp_path / "video.mp4"
        write_mp4(frames, video_path)
        recording = submit_video(video_path.read_bytes())
        run_queued_tasks()
        recording.refresh_from_db()
        return recording

    return analyze_frames


def test_subject_answer_selects_person_to_analyze(analyze_frames, patient_client, clinic):
    left_frames = render_gait(SyntheticGait(), size=FRAME_SIZE)
    right_frames = render_gait(SyntheticGait(cadence_spm=90), direction=-1, size=FRAME_SIZE)
    recording = analyze_frames(
        Frame(left.time_s, np.hstack([left.rgb, right.rgb]))
        for left, right in zip(left_frames, right_frames, strict=True)
    )
    assert recording.status == RecordingStatus.REFUSED
    assert recording.reason_code == "several_walkers"
    url = recording.get_absolute_url()
    assert "Needs an answer" in patient_client.get(clinic.patient.get_absolute_url()).text
    assert patient_client.get(url).text.count('name="walker"') == 2
    portraits = patient_client.get(f"/api/recordings/{recording.pk}/files/candidates/")
    assert portraits.headers["Content-Type"] == "image/jpeg"

    response = patient_client.post(f"{url}answer/", {"walker": 9}, follow=True)
    assert "Which one is the patient?" in response.text
    rightmost = max(recording.question["candidates"], key=lambda candidate: candidate["box"][0])
    patient_client.post(f"{url}answer/", {"walker": rightmost["number"]})
    run_queued_tasks()
    recording.refresh_from_db()
    assert recording.assessment.measures["cadence_spm"]["value"] == pytest.approx(90, abs=2)
    assert "Which one" not in patient_client.get(url).text


def test_slowdown_answer_retimes_analysis_and_rotated_playback(
    analyze_frames, clinician_client, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        recording = analyze_frames(
            replace(frame, time_s=2 * frame.time_s, rgb=rotate_image(frame.rgb, 1))
            for frame in render_gait(SyntheticGait(), fps=60, size=FRAME_SIZE)
        )
    url = f"/api/recordings/{recording.pk}/"
    assert clinician_client.get(url).json()["question"]["asks"] == "slowed_by"

    def post_answer(answer):
        return clinician_client.post(f"{url}answer/", answer, "application/json").status_code

    for invalid_answer in ({}, {"walker": 1}, {"slowed_by": 0}, {"slowed_by": "nan"}):
        assert post_answer(invalid_answer) == 400, invalid_answer
    assert post_answer({"slowed_by": 2}) == 202
    assert post_answer({"slowed_by": 4}) == 409
    with django_capture_on_commit_callbacks(execute=True):
        run_queued_tasks()
    result = clinician_client.get(url).json()
    assert result["question"] is None
    assert result["answers"] == {"slowed_by": 2}
    assert result["assessment"]["measures"]["cadence_spm"]["value"] == pytest.approx(108, abs=2)
    recording.refresh_from_db()
    playback_path = Path(recording.playback.path)
    *_, last_frame = read_frames(playback_path)
    assert last_frame.rgb.shape[:2] == (360, 640)
    assert last_frame.time_s == pytest.approx(4, abs=0.1)
    assert list(playback_path.parent.glob("playback*")) == [playback_path]
