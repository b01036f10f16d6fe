"""The analysis task: its stored outputs, rejections, failures and retries."""

import json
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import psycopg2
import pytest
from django.db import connection

from accounts.models import Patient
from gait.models import Assessment, Recording, RecordingStatus
from gait.services.advisory_locks import is_analysis_stalled
from gait.services.queue import requeue_unfinished_recordings
from gait.storage import StorageUnavailableError
from gait.tasks import analysis
from ml.pose.skeleton import Joint
from ml.pose.track import load_tracks
from ml.synthetic.motion import SyntheticGait
from ml.synthetic.rendering import render_gait
from ml.video.encode import write_mp4
from ml.video.subprocess_decoder import SubprocessDecoder
from tests.support.queue import run_queued_tasks

pytestmark = pytest.mark.slow


def test_assessment_stores_versions_subject_and_pose_track(assessed_recording):
    assessment = assessed_recording.assessment
    assert assessed_recording.status == RecordingStatus.DONE
    assert set(assessment.versions) == {"code", "pose", "classifier"}
    assert assessment.subject["height_cm"] == 170
    assert load_tracks(Path(assessment.pose_track.path).read_bytes())


def test_overlay_has_contacting_foot_in_front(submit_video, synthetic_video):
    submit_video(synthetic_video.read_bytes())
    run_queued_tasks()
    assessment = Assessment.objects.get()
    overlay = json.loads(Path(assessment.overlay.path).read_bytes())
    contacts = [event for event in assessment.events if event["kind"] == "heel_strike"]
    assert len(contacts) > 5
    for contact in contacts:
        frame_index = abs(np.array(overlay["times_s"]) - contact["time_s"]).argmin()
        (left_x, left_y), (right_x, _) = overlay["points"][frame_index][Joint.ANKLE]
        assert (left_x > right_x) == (contact["side"] == "left")
        assert left_y == pytest.approx(0.86 * 540, abs=25)


def test_rejected_upload_is_kept_and_explained(submit_video, patient_client, mailoutbox):
    recording = submit_video(b"a letter", "letter.png")
    run_queued_tasks()
    recording.refresh_from_db()
    assert recording.status == RecordingStatus.REFUSED
    assert recording.reason_code == "not_a_video"
    assert Path(recording.original.path).read_bytes() == b"a letter"
    assert not Assessment.objects.exists()
    assert len(mailoutbox) == 2
    assert "Choose the video itself" in patient_client.get(recording.get_absolute_url()).text


def test_rejected_low_frame_rate_video_has_playback_file(submit_video, tmp_path):
    video_path = tmp_path / "low_frame_rate.mp4"
    write_mp4(render_gait(SyntheticGait(), fps=5, size=(320, 180)), video_path)
    recording = submit_video(video_path.read_bytes())
    run_queued_tasks()
    recording.refresh_from_db()
    assert recording.reason_code == "low_frame_rate"
    assert Path(recording.playback.path).read_bytes()[4:8] == b"ftyp"


def test_internal_error_is_shown_and_can_be_retried(submit_video, patient_client, monkeypatch):
    url = submit_video(b"x").get_absolute_url()
    with monkeypatch.context() as patch:
        patch.setattr(analysis, "get_decoder", Mock(side_effect=RuntimeError))
        run_queued_tasks()
    assert "Try again" in patient_client.get(url).text
    patient_client.post(f"{url}retry/")
    run_queued_tasks()
    assert Recording.objects.get().status == RecordingStatus.REFUSED


def test_analysis_fails_after_max_attempts(submit_video):
    submit_video(b"x")
    Recording.objects.update(status=RecordingStatus.ANALYZING, attempts=analysis.MAX_ATTEMPTS)
    run_queued_tasks()
    assert Recording.objects.get().status == RecordingStatus.FAILED


def test_analysis_skips_recording_locked_by_another_worker(submit_video):
    recording = submit_video(b"x")
    assert is_analysis_stalled()
    with closing(psycopg2.connect(**connection.get_connection_params())) as other_connection:
        cursor = other_connection.cursor()
        cursor.execute("SELECT pg_advisory_lock(%s)", [recording.pk.int >> 65])
        run_queued_tasks()
        assert Recording.objects.get().status == RecordingStatus.WAITING
        assert not is_analysis_stalled()
        cursor.execute("SELECT pg_advisory_unlock_all()")
    requeue_unfinished_recordings()
    run_queued_tasks()
    assert Recording.objects.get().status == RecordingStatus.REFUSED


def test_analysis_during_storage_outage_uses_no_attempt(submit_video, monkeypatch):
    recording = submit_video(b"x")
    with monkeypatch.context() as patch:
        failing_read = Mock(side_effect=StorageUnavailableError)
        patch.setattr(SubprocessDecoder, "read_creation_time", failing_read)
        for _ in range(analysis.MAX_ATTEMPTS + 1):
            analysis.analyze_recording(recording.pk)
    assert Recording.objects.values_list("status", "attempts").get() == (RecordingStatus.WAITING, 0)
    analysis.analyze_recording(recording.pk)
    assert Recording.objects.get().reason_code == "not_a_video"


def test_analysis_restarts_if_inputs_change_meanwhile(
    assessed_recording, clinician_client, monkeypatch
):
    analyze_tracks = analysis.analyze_tracks

    def edit_patient_and_analyze(*arguments, **options):
        Patient.objects.update(sex="male")
        return analyze_tracks(*arguments, **options)

    monkeypatch.setattr(analysis, "analyze_tracks", edit_patient_and_analyze)
    clinician_client.post(f"/api/recordings/{assessed_recording.pk}/reanalysis/")
    run_queued_tasks()
    assessments = assessed_recording.assessments.all()
    assert [assessment.subject["sex"] for assessment in assessments] == ["male", "female"]
