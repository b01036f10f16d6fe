"""The whole pipeline with the real networks. Synthetic gait tests function, not accuracy."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from ml.analysis import analyze, analyze_tracks
from ml.classifier.model_card import PRETRAINED_MODEL_DIRECTORY, TYPICAL_SEI_FILE_NAME
from ml.core.errors import InputRejectedError, RejectionReason
from ml.core.gait_type import GaitType
from ml.core.subject import Subject
from ml.datasets.koa import read_koa_event_annotations
from ml.evaluation.measures.event_agreement import compute_annotated_measures
from ml.evaluation.measures.video_variations import VIDEO_VARIATIONS
from ml.pipeline.serialization import serialize_analysis
from ml.pose.track import dump_tracks, load_tracks
from ml.synthetic.motion import SyntheticGait
from ml.synthetic.rendering import render_background, render_gait
from ml.video.decode import Frame, read_frames
from ml.video.encode import write_mp4
from tests.support.tracks import create_exact_track, write_openpose

ADULT = Subject(height_cm=170, age=50)
# The other variations differ only in decoding, which tests/ml/video covers more cheaply.
TRACKED_VARIATIONS = ("sideways, right", "10-bit HDR, PQ", "15 frames a second", "dim", "tilted 5°")

# Tests that share `video_analysis` run in one worker, so that it is computed once.
shares_video_analysis = pytest.mark.xdist_group("video_analysis")


@pytest.fixture(scope="module")
def video_analysis(synthetic_video):
    return analyze(synthetic_video, ADULT, with_explanation=True)


def capture_rejection_reason(path):
    with pytest.raises(InputRejectedError) as raised:
        analyze(path, ADULT)
    return raised.value.reason


@pytest.mark.slow
@shares_video_analysis
def test_analyze_synthetic_video_matches_ground_truth(video_analysis):
    gait = SyntheticGait()
    measures = video_analysis.measures
    assert measures["cadence_spm"].value == pytest.approx(gait.cadence_spm, rel=0.02)
    assert measures["speed_mps"].value == pytest.approx(gait.speed_mps, abs=0.08)
    assert measures["step_length_left_m"].value == pytest.approx(gait.step_length_m, abs=0.06)
    assert measures["stance_right_pct"].value == pytest.approx(62, abs=5)
    assert measures["knee_peak_right_deg"].value == pytest.approx(gait.knee_peak_deg, abs=6)
    assert video_analysis.gait_type.label == "normal"
    assert video_analysis.findings == ()
    for expected in gait.get_events(3.6)[2:]:
        timing_errors_s = [
            abs(event.time_s - expected.time_s)
            for event in video_analysis.events
            if (event.kind, event.side) == (expected.kind, expected.side)
        ]
        assert min(timing_errors_s) < 0.08


@pytest.mark.slow
def test_analyze_leftward_stooped_shuffle_is_propulsive(tmp_path):
    gait = SyntheticGait(cadence_spm=112, stride_scale=0.5, trunk_lean_deg=20)
    write_mp4(render_gait(gait, direction=-1, size=(960, 540)), tmp_path / "walk.mp4")
    analysis = analyze(tmp_path / "walk.mp4", ADULT)
    assert analysis.gait_type.label == "propulsive"
    assert "slow_walk" in [finding.code for finding in analysis.findings]
    # The GEI is flipped to face right, so the stooped head lies to the right of the hips.
    assert analysis.gei[:40, 112:].sum() > 2 * analysis.gei[:40, :112].sum()


@pytest.mark.slow
def test_analyze_empty_room_is_rejected_as_no_person(tmp_path):
    rgb = render_background((640, 360))
    write_mp4((Frame(index / 30, rgb) for index in range(75)), tmp_path / "empty.mp4")
    assert capture_rejection_reason(tmp_path / "empty.mp4") is RejectionReason.NO_PERSON


@pytest.mark.slow
def test_analyze_motionless_person_is_rejected_as_not_walking(tmp_path):
    rgb = list(render_gait(SyntheticGait(), size=(640, 360)))[60].rgb
    write_mp4((Frame(index / 30, rgb) for index in range(75)), tmp_path / "still.mp4")
    assert capture_rejection_reason(tmp_path / "still.mp4") is RejectionReason.NOT_WALKING


@pytest.mark.slow
@shares_video_analysis
@pytest.mark.parametrize("variation_name", TRACKED_VARIATIONS)
def test_analyze_video_variation_matches_original(
    tmp_path, synthetic_video, video_analysis, variation_name
):
    frames = list(read_frames(synthetic_video))
    path = VIDEO_VARIATIONS[variation_name].write_video(frames, tmp_path / "walk")
    analysis = analyze(path, ADULT)
    assert analysis.findings == video_analysis.findings
    for key in ("cadence_spm", "speed_mps", "stance_left_pct", "knee_peak_right_deg"):
        original = video_analysis.measures[key]
        assert original.low < analysis.measures[key].value < original.high, key


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_analyze_rotated_openpose_files_keep_sides(tmp_path, quarter_turns):
    track = create_exact_track(SyntheticGait())
    rotation = np.linalg.matrix_power([[0, 1], [-1, 0]], quarter_turns)
    rotated_track = replace(track, points=track.points @ rotation + 6000)
    upright = analyze(write_openpose(tmp_path / "upright", track), ADULT, fps=30)
    rotated = analyze(write_openpose(tmp_path / "rotated", rotated_track), ADULT, fps=30)
    assert [event.side for event in rotated.events] == [event.side for event in upright.events]
    assert rotated.measures["speed_mps"].value == pytest.approx(upright.measures["speed_mps"].value)


@pytest.mark.slow
@pytest.mark.parametrize("recording_name", ["001_NM_01", "005_NM_02", "001_PD_02_ML"])
def test_analyze_real_video_cadence_within_five_percent_of_annotations(real_data, recording_name):
    analysis = analyze(real_data / f"videos/koa-pd-nm/{recording_name}.MOV", Subject())
    annotations = read_koa_event_annotations(real_data)[recording_name]
    expected_spm = compute_annotated_measures(annotations)["cadence_spm"]
    assert analysis.measures["cadence_spm"].value == pytest.approx(expected_spm, rel=0.05)


@pytest.mark.slow
def test_analyze_without_explanation_does_not_import_tensorflow(tmp_path):
    openpose_directory = write_openpose(tmp_path / "walk", create_exact_track(SyntheticGait()))
    script = """
import sys
from pathlib import Path
from ml.analysis import analyze
from ml.core.subject import Subject
for path in sys.argv[1:]:
    print(analyze(Path(path), Subject(), fps=30).gait_type.label)
print(sorted({"keras", "tensorflow"} & sys.modules.keys()))
"""
    paths = [openpose_directory, PRETRAINED_MODEL_DIRECTORY / TYPICAL_SEI_FILE_NAME]
    output = subprocess.check_output([sys.executable, "-c", script, *paths], text=True)
    assert output.splitlines() == ["normal", "normal", "[]"]


@pytest.mark.slow
@shares_video_analysis
def test_analyze_tracks_stored_tracks_reproduce_analysis(video_analysis):
    stored_tracks = load_tracks(dump_tracks(video_analysis.tracks))
    analysis = analyze_tracks(stored_tracks, ADULT, with_explanation=True)
    assert serialize_analysis(analysis) == serialize_analysis(video_analysis)
    np.testing.assert_array_equal(analysis.gei, video_analysis.gei)


def test_analyze_tracks_sei_is_invariant_to_direction_scale_and_frame_rate():
    baseline = analyze_tracks([create_exact_track(SyntheticGait())], ADULT)
    variant_track = create_exact_track(SyntheticGait(), direction=-1, fps=50, px_per_m=90)
    variant = analyze_tracks([variant_track], ADULT)
    assert np.corrcoef(baseline.sei.ravel(), variant.sei.ravel())[0, 1] > 0.98


@pytest.mark.slow
@shares_video_analysis
def test_analyze_tracks_attribution_maps_depend_on_gait(video_analysis):
    track = create_exact_track(SyntheticGait(stride_scale=0.5, trunk_lean_deg=20))
    stooped = analyze_tracks([track], ADULT, with_explanation=True)
    assert video_analysis.sei.flat[video_analysis.explanation.saliency.argmax()] > 0
    assert (video_analysis.gait_type.label, stooped.gait_type.label) == ("normal", "propulsive")
    for name in ("saliency", "grad_cam"):
        normal_map = getattr(video_analysis.explanation, name)
        stooped_map = getattr(stooped.explanation, name)
        assert normal_map.shape == video_analysis.sei.shape
        assert np.corrcoef(normal_map.ravel(), stooped_map.ravel())[0, 1] < 0.95


def test_analyze_tracks_without_height_has_no_metric_distances():
    analysis = analyze_tracks([create_exact_track(SyntheticGait())], Subject())
    assert "speed_pct_height_per_s" in analysis.measures
    assert not [key for key in analysis.measures if key.endswith(("_m", "_mps"))]
    assert "no_height" in [warning.code for warning in analysis.quality_warnings]


def test_analyze_tracks_child_is_measured_but_not_classified():
    track = create_exact_track(SyntheticGait(height_m=1.1, cadence_spm=130, stride_scale=0.6))
    analysis = analyze_tracks([track], Subject(height_cm=110, age=5))
    assert analysis.gait_type == GaitType("uncertain", {}, abstention_reason="child")
    assert analysis.findings == ()
    assert "speed_mps" in analysis.measures
