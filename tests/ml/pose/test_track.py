"""The pose track file format."""

from dataclasses import fields
from io import BytesIO

import numpy as np
import pytest

from ml.pose.track import PoseTrack, dump_tracks, load_tracks
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import create_exact_track, measure_tracks


def serialize_arrays(**arrays):
    buffer = BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()


def test_load_tracks_format_1_is_complete_and_measurable():
    track = create_exact_track(SyntheticGait())
    arrays = {
        "0/times_s": track.times_s,
        "0/points": track.points,
        "0/silhouette_times_s": np.array([0.5]),
        "0/silhouettes": np.full((1, 224, 28), 7, np.uint8),
    }
    (loaded_track,) = load_tracks(serialize_arrays(format_version=1, sources=["exact"], **arrays))
    for key, expected in arrays.items():
        np.testing.assert_array_equal(getattr(loaded_track, key.removeprefix("0/")), expected)
    assert measure_tracks(loaded_track)["cadence_spm"].value == pytest.approx(108, abs=1)


def test_dump_tracks_round_trips_every_field_under_documented_keys():
    rng = np.random.default_rng(0)
    track = PoseTrack(
        source="exact",
        times_s=np.arange(3) / 30,
        points=rng.random((3, 8, 2, 2)),
        silhouette_times_s=np.array([0.5]),
        silhouettes=np.full((1, 224, 28), 7, np.uint8),
        image_size=np.array([1280.0, 720.0]),
        clothing_colors=rng.random((3, 2, 3)),
        quarter_turns=3,
    )
    data = dump_tracks([track])
    assert set(np.load(BytesIO(data))) == {
        "format_version",
        "sources",
        "0/times_s",
        "0/points",
        "0/silhouette_times_s",
        "0/silhouettes",
        "0/picture_size",
        "0/colours",
        "0/quarter_turns",
    }
    (loaded_track,) = load_tracks(data)
    for field in fields(PoseTrack):
        np.testing.assert_array_equal(getattr(loaded_track, field.name), getattr(track, field.name))


def test_load_tracks_unknown_format_raises():
    with pytest.raises(ValueError, match="Unknown pose track format 3"):
        load_tracks(serialize_arrays(format_version=3, sources=[]))
