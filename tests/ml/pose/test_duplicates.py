"""Duplicate detection on synthetic gaits, with exact keypoints and through the pose network."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.evaluation.measures.reencoded_copies import COPY_SETTINGS
from ml.pipeline.pose_network import get_pose_network
from ml.pose.duplicates import is_same_recording
from ml.pose.skeleton import LEG, Joint
from ml.pose.track import PoseTrack
from ml.pose.tracker import track_people
from ml.synthetic.motion import SyntheticGait
from ml.synthetic.rendering import render_gait
from ml.video.decode import read_frames
from portal.demo.scenarios import SCENARIOS
from tests.support.tracks import create_exact_track

IMAGE_SIZE = np.array([6000.0, 1200.0])
DEFAULT_GAIT = SyntheticGait()


def create_track(gait=DEFAULT_GAIT, *, scale=1, trim_s=0, seed=0, **options):
    """Return keypoints with 1 px of noise and 5% of frames with swapped legs."""
    track = create_exact_track(gait, **options)
    rng = np.random.default_rng(seed)
    points = track.points + rng.normal(0, 1, track.points.shape)
    is_swapped = rng.random(len(points)) < 0.05
    points[is_swapped, LEG] = points[is_swapped, LEG, ::-1]
    is_after_trim = track.times_s >= trim_s
    times_s = track.times_s[is_after_trim] - trim_s
    return PoseTrack("exact", times_s, points[is_after_trim] * scale, image_size=IMAGE_SIZE * scale)


def create_bystander(seconds):
    track = create_track(seconds=seconds)
    return replace(track, points=np.repeat(track.points[:1] - (900, 0), len(track.times_s), 0))


@pytest.mark.slow
@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(
    gait=st.builds(SyntheticGait, st.floats(1.2, 2), st.floats(70, 130), st.floats(0.5, 1)),
    scale=st.floats(0.3, 1),
    fps=st.sampled_from([15, 24, 25, 30, 50]),
    trim_s=st.floats(0, 2),
    is_format_1=st.booleans(),
)
def test_is_same_recording_scaled_resampled_and_trimmed(gait, scale, fps, trim_s, is_format_1):
    original = create_track(gait)
    if is_format_1:
        original = replace(original, image_size=np.empty(0))
    copy = create_track(gait, scale=scale, fps=fps, trim_s=trim_s, seconds=5, seed=1)
    assert is_same_recording([original], [copy])
    assert is_same_recording([copy], [original])


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.record_number)
def test_is_same_recording_rejects_demo_gaits(scenario):
    for first, second in combinations(scenario.gaits, 2):
        assert not is_same_recording([create_track(first)], [create_track(second, seed=1)])


@pytest.mark.parametrize("shift_px", [(0, 15), (40, 0)])
def test_is_same_recording_rejects_same_gait_on_shifted_path(shift_px):
    track = create_track()
    assert not is_same_recording([track], [replace(track, points=track.points + shift_px)])


def test_is_same_recording_rejects_same_gait_with_speed_fluctuation():
    """The body is at most 1.5% of its stature ahead or behind, so every single frame is close."""
    track = create_track(seed=1)
    track.points[..., 0] += 7.5 * np.sin(2 * track.times_s)[:, None, None]
    assert not is_same_recording([create_track()], [track])


def test_is_same_recording_ignores_stationary_bystander():
    bystander = create_bystander(20)
    walking_track = create_track()
    assert not is_same_recording([bystander], [bystander])
    assert not is_same_recording(
        [bystander, walking_track], [bystander, create_track(direction=-1)]
    )
    assert is_same_recording([bystander, walking_track], [create_track(seed=1), bystander])


def test_is_same_recording_rejects_periodic_treadmill_gait():
    first = create_track()
    second = create_track(seed=1, trim_s=0.4)
    for track in (first, second):
        track.points[..., 0] -= track.points[:, Joint.HIP, :, 0].mean(axis=1)[:, None, None] - 3000
    assert not is_same_recording([first], [second])


def test_is_same_recording_fragmented_five_minute_track():
    copy = create_track(seconds=300, seed=1, trim_s=1)
    fragments = [copy.slice_frames(slice(start, start + 80)) for start in range(0, 8900, 100)]
    assert is_same_recording([create_track(seconds=300)], fragments[::-1])


def test_is_same_recording_without_usable_poses():
    track = create_track()
    hidden = replace(track, points=track.points * np.nan)
    collapsed = replace(track, points=track.points * 0)
    for tracks in (
        [],
        [hidden],
        [collapsed],
        [track.slice_frames(slice(1))],
        [track.slice_frames(slice(20))],
    ):
        assert not is_same_recording(tracks, tracks)
        assert not is_same_recording([track], tracks)


@pytest.mark.slow
def test_is_same_recording_through_pose_network(tmp_path):
    """The demo's two most similar gaits: equal cadence, and strides that differ by 3%."""
    frames, other_frames = (
        list(render_gait(gait, size=(800, 450))) for gait in SCENARIOS[1].gaits[:2]
    )
    copy_path = COPY_SETTINGS["trimmed-rotated"].write_copy(frames, tmp_path / "copy")
    original, copy, other = (
        track_people(video, get_pose_network())
        for video in (frames, read_frames(copy_path), other_frames)
    )
    assert is_same_recording(original, copy)
    assert not is_same_recording(original, other)
    assert not is_same_recording(copy, other)
