"""Pose track files of formats 1 and 2 load, and give the analysis that release 0.4.0 gave."""

import json
from io import BytesIO

import numpy as np
import pytest

from ml.analysis import analyze_tracks
from ml.core.subject import Subject
from ml.pipeline.serialization import serialize_analysis
from ml.pose.track import dump_tracks, load_tracks
from tests.compatibility.fixture_files import EXPECTED, FIXTURE_DIRECTORY, find_differences


@pytest.mark.parametrize("name", ["pose_track_1.npz", "pose_track_2.npz"])
def test_analyze_tracks_matches_release_0_4_0(name):
    tracks = load_tracks((FIXTURE_DIRECTORY / name).read_bytes())
    report = serialize_analysis(analyze_tracks(tracks, Subject(170, 60, "female")))
    actual = json.loads(json.dumps(report))
    expected = EXPECTED["tracks"][name]
    actual["versions"]["code"] = expected["versions"]["code"]
    assert find_differences(expected, actual, tolerance=0.002) == []


def test_dump_tracks_writes_the_arrays_of_format_2():
    content = (FIXTURE_DIRECTORY / "pose_track_2.npz").read_bytes()
    rewritten_content = dump_tracks(load_tracks(content))
    with np.load(BytesIO(content)) as expected, np.load(BytesIO(rewritten_content)) as actual:
        np.testing.assert_equal(dict(actual), dict(expected))
