"""Detection of a re-encoded copy of a video, with the real decoder and pose network."""

import pytest

from gait.models import Alert, AlertReason, Recording, WalkRequest
from gait.trends.history import get_trend_recordings
from ml.synthetic.motion import SyntheticGait
from ml.synthetic.rendering import render_gait
from ml.video.decode import read_frames
from ml.video.encode import write_mp4
from tests.support.queue import run_queued_tasks
from tests.support.recordings import DEFAULT_CONDITIONS

pytestmark = pytest.mark.slow


def test_reencoded_copy_is_marked_as_duplicate(
    submit_video, synthetic_video, tmp_path, clinic, patient_client, clinician_client
):
    original = submit_video(synthetic_video.read_bytes(), **DEFAULT_CONDITIONS, fell=True)
    run_queued_tasks()
    WalkRequest.objects.create(patient=clinic.patient)
    copy_path = tmp_path / "copy.mp4"
    write_mp4(read_frames(synthetic_video), copy_path)
    conditions = DEFAULT_CONDITIONS | {"aid": "stick"}
    duplicate = submit_video(copy_path.read_bytes(), **conditions, fell=True)
    run_queued_tasks()

    assert duplicate != original
    (trend_recording,) = get_trend_recordings(clinic.patient)
    assert trend_recording == original
    assert trend_recording.aid == "stick"
    assert Alert.objects.get(reason=AlertReason.FALL).recording == original
    assert not duplicate.alerts.filter(closed_at=None).exists()
    assert WalkRequest.objects.exists()
    duplicate_url = duplicate.get_absolute_url()
    assert "copy of a video that was sent before" in patient_client.get(duplicate_url).text

    clinician_client.post(f"{duplicate_url}mark/", {"as": "included"})
    assert Recording.objects.filter(duplicate_of=None, excluded_because="").count() == 2


def test_similar_gait_is_not_marked_as_duplicate(submit_video, synthetic_video, tmp_path, clinic):
    similar_path = tmp_path / "similar.mp4"
    write_mp4(render_gait(SyntheticGait(stride_scale=0.93), size=(960, 540)), similar_path)
    for path in (synthetic_video, similar_path):
        submit_video(path.read_bytes())
    run_queued_tasks()
    assert get_trend_recordings(clinic.patient).count() == 2
