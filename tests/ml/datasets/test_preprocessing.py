from collections import Counter

import cv2
import numpy as np
import pytest

from ml.datasets.discovery import find_sources
from ml.datasets.preprocessing import PreprocessingConfig, generate_examples, sample_frames
from ml.datasets.sources import RecordingSource, SourceKind
from ml.video.decode import Frame
from ml.video.encode import write_mp4
from tests.support.silhouettes import (
    FPS,
    create_empty_files,
    render_silhouettes,
    render_studio_frame,
    write_frames,
)


def preprocess_path(path, kind=SourceKind.IMAGES, form="gei", **options):
    """Return the examples of a video or a directory of images, and the skip reasons by path."""
    directory = path.parent if kind is SourceKind.VIDEO else path
    paths = [path] if kind is SourceKind.VIDEO else sorted(directory.iterdir())
    file_names = tuple(file.name for file in paths)
    source = RecordingSource("test", "p1", "normal", "trial", kind, directory, file_names)
    skipped = {}
    config = PreprocessingConfig(form, 64, **options)
    examples = list(generate_examples(source, config, skipped.__setitem__))
    return np.array(examples), skipped


@pytest.mark.slow
def test_generate_examples_gei_is_invariant_to_direction_and_color(tmp_path):
    frames = list(render_silhouettes())
    expected, _ = preprocess_path(write_frames(tmp_path / "right", frames), aggregation="walk")
    variants = {
        "left": render_silhouettes(leftward=True),
        "black on white": (255 - frame for frame in frames),
        "ones": (frame // 255 for frame in frames),
        "blue": (np.dstack([frame, 0 * frame, 0 * frame]) for frame in frames),
    }
    for name, variant in variants.items():
        geis, _ = preprocess_path(write_frames(tmp_path / name, variant), aggregation="walk")
        assert geis.shape == (1, 64, 64)
        assert abs(geis - expected).mean() < 0.01, name
    assert abs(expected[..., ::-1] - expected).mean() > 0.02


def test_generate_examples_skips_and_reports_an_unreadable_frame(tmp_path):
    directory = write_frames(tmp_path, render_silhouettes())
    truncated_path = directory / "050.png"
    truncated_path.write_bytes(truncated_path.read_bytes()[:80])
    geis, skipped = preprocess_path(directory, SourceKind.SILHOUETTES)
    assert len(geis) == 2
    assert list(skipped) == [truncated_path]


@pytest.mark.slow
def test_generate_examples_infers_the_kind_of_generic_images(tmp_path):
    antialiased_frames = (
        cv2.resize(frame, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA)
        for frame in render_silhouettes()
    )
    frame_directory = write_frames(tmp_path / "frames", antialiased_frames)
    geis, _ = preprocess_path(frame_directory)
    assert len(geis) == 2
    _, skipped = preprocess_path(frame_directory, form="sei")
    assert "rendered skeletons" in skipped[frame_directory]

    gei_directory = write_frames(tmp_path / "geis", (255 * geis).astype(np.uint8))
    assert len(preprocess_path(gei_directory, aggregation="cycle")[0]) == 2
    assert len(preprocess_path(gei_directory, aggregation="walk")[0]) == 1
    _, skipped = preprocess_path(gei_directory, form="frame")
    assert "Expected frames" in skipped[gei_directory]


def test_generate_examples_reports_blank_frames(tmp_path):
    directory = write_frames(tmp_path, np.zeros((5, 40, 40), np.uint8))
    _, skipped = preprocess_path(directory)
    assert "no complete cycle" in skipped[directory]


def test_generate_examples_sequence_has_its_frames_in_order(tmp_path):
    directory = write_frames(tmp_path, render_silhouettes(duration_s=1))
    frames, _ = preprocess_path(directory, form="frame")
    sequences, _ = preprocess_path(directory, form="sequence", sequence_length=4, frame_stride=2)
    np.testing.assert_equal(sequences[1], frames[4:12:2])


@pytest.mark.slow
def test_generate_examples_chroma_keyed_video_matches_its_silhouettes(tmp_path):
    rng = np.random.default_rng(0)
    masks = [mask[:, : mask.shape[1] // 2 * 2] for mask in render_silhouettes()]
    footage = (
        Frame(index / FPS, render_studio_frame(mask, rng)) for index, mask in enumerate(masks)
    )
    video_path = tmp_path / "studio.mp4"
    write_mp4(footage, video_path)
    geis, skipped = preprocess_path(video_path, SourceKind.VIDEO, use_chroma_key=True)
    expected, _ = preprocess_path(write_frames(tmp_path / "exact", masks))
    assert (len(geis), skipped) == (2, {})
    assert abs(geis - expected).mean() < 0.02


def test_sample_frames_balances_the_classes(tmp_path):
    trials = ("fn00", "fn01", "fq00")
    create_empty_files(tmp_path, *(f"001/{trial}/{i}.png" for trial in trials for i in range(20)))
    frame_counts = Counter()
    for source in sample_frames(find_sources(tmp_path), 15, seed=0):
        frame_counts[source.label] += len(source.file_names)
    assert frame_counts == {"fast_walk": 8, "normal": 7}
