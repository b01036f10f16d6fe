"""OpenPose directories as input: valid, malformed and oversized."""

import json
import os

import numpy as np
import pytest

from ml.analysis import analyze
from ml.core.errors import InputRejectedError, RejectionReason
from ml.core.limits import MAX_OPENPOSE_PEOPLE_PER_FRAME
from ml.core.subject import Subject
from ml.pose import openpose
from ml.pose.openpose import read_openpose_directory
from ml.pose.skeleton import Joint
from ml.synthetic.motion import SyntheticGait
from tests.support.input_limits import assert_rejected_within_10_mb
from tests.support.tracks import create_exact_track, write_openpose


@pytest.fixture
def openpose_directory(tmp_path):
    """Return a directory with the keypoints of a default gait and of a distant second person."""
    distant_track = create_exact_track(SyntheticGait(cadence_spm=80), px_per_m=100, direction=-1)
    distant_track.points[..., 1] -= 600
    return write_openpose(tmp_path / "walk", create_exact_track(SyntheticGait()), distant_track)


def capture_analysis_rejection(directory, fps=30):
    with pytest.raises(InputRejectedError) as raised:
        analyze(directory, Subject(), fps=fps)
    return raised.value


def write_frames(directory, texts):
    for frame_index, text in enumerate(texts):
        (directory / f"walk_{frame_index}_keypoints.json").write_text(text)
    return directory


def serialize_people(count, x_px=100):
    keypoints = [value for joint in range(25) for value in (x_px, 10 * joint, 1)]
    return json.dumps({"people": [{"pose_keypoints_2d": keypoints}] * count})


def test_openpose_tolerates_missing_hidden_and_utf16_files(openpose_directory):
    (openpose_directory / "walk_50_keypoints.json").unlink()
    (openpose_directory / "._walk_1_keypoints.json").write_bytes(b"\0\5\x16\7")
    utf16_path = openpose_directory / "walk_60_keypoints.json"
    utf16_path.write_text(utf16_path.read_text(), encoding="utf-16")
    analysis = analyze(openpose_directory, Subject(), fps=30)
    assert analysis.measures["cadence_spm"].value == pytest.approx(108, abs=0.5)
    assert analysis.gei is None


def test_openpose_null_coordinate_is_missing_joint(openpose_directory):
    path = openpose_directory / "walk_0_keypoints.json"
    frame = json.loads(path.read_text())
    frame["people"][0]["pose_keypoints_2d"][3 * 13] = None
    path.write_text(json.dumps(frame))
    knees = read_openpose_directory(openpose_directory, 30)[0].points[0, Joint.KNEE]
    assert np.isnan(knees).tolist() == [[True, True], [False, False]]


def test_openpose_without_fps_is_rejected(openpose_directory):
    error = capture_analysis_rejection(openpose_directory, fps=None)
    assert error.reason is RejectionReason.FPS_NEEDED


@pytest.mark.parametrize("text", ["", "[]", '{"people": [{"pose_keypoints_2d": [1, 2, 3]}]}'])
def test_openpose_malformed_file_is_named_in_message(openpose_directory, text):
    (openpose_directory / "walk_7_keypoints.json").write_text(text)
    assert "walk_7_keypoints.json" in capture_analysis_rejection(openpose_directory).message


def test_openpose_normalized_coordinates_are_rejected(tmp_path):
    track = create_exact_track(SyntheticGait())
    track.points[:] /= (6000, 1100)
    directory = write_openpose(tmp_path / "scaled", track)
    assert "in pixels" in capture_analysis_rejection(directory).message


def test_openpose_duplicate_frame_number_is_rejected(openpose_directory):
    (openpose_directory / "second_7_keypoints.json").write_text('{"people": []}')
    assert "are the same frame" in capture_analysis_rejection(openpose_directory).message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"people": [], "extra": [' + "{}," * 400_000 + "{}]}", "larger than 1 MB"),
        ('{"people": ' + "[" * 100_000 + "]" * 100_000 + "}", "must list"),
        (serialize_people(MAX_OPENPOSE_PEOPLE_PER_FRAME + 1), "more than 50 people"),
    ],
    ids=["size", "nesting", "people"],
)
def test_openpose_oversized_file_is_rejected(tmp_path, text, message):
    directory = write_frames(tmp_path, [text])
    assert_rejected_within_10_mb(directory, RejectionReason.BAD_KEYPOINTS, message)


def test_openpose_named_pipe_is_rejected(tmp_path):
    os.mkfifo(tmp_path / "walk_0_keypoints.json")
    assert_rejected_within_10_mb(tmp_path, RejectionReason.BAD_KEYPOINTS, "not a regular file")


@pytest.mark.parametrize(
    ("limit_name", "reason", "message"),
    [
        ("MAX_FRAMES", RejectionReason.TOO_LONG, "more than 5 frames"),
        ("MAX_VIDEO_BYTES", RejectionReason.TOO_LARGE, "larger than"),
        ("MAX_OPENPOSE_POSES", RejectionReason.BAD_KEYPOINTS, "more than 5 poses"),
        ("MAX_OPENPOSE_TRACKS", RejectionReason.BAD_KEYPOINTS, "more than 5 times"),
    ],
)
def test_openpose_directory_over_total_limit_is_rejected(
    tmp_path, monkeypatch, limit_name, reason, message
):
    monkeypatch.setattr(openpose, limit_name, 5)
    texts = (serialize_people(1, x_px=1000 * frame_index) for frame_index in range(6))
    assert_rejected_within_10_mb(write_frames(tmp_path, texts), reason, message)
