"""Uploads are decoded in a limited subprocess, and corrupt files give a result or a rejection."""

import resource
import signal
import socket

import cv2
import numpy as np
import psutil
import pytest

from gait.models import Recording
from gait.tasks import analysis
from ml.analysis import analyze
from ml.classifier.model_card import PRETRAINED_MODEL_DIRECTORY, TYPICAL_SEI_FILE_NAME
from ml.core.errors import InputRejectedError
from ml.core.subject import Subject
from ml.synthetic.motion import SyntheticGait
from ml.synthetic.rendering import render_gait
from ml.video import subprocess_decoder
from ml.video.encode import write_mp4
from ml.video.subprocess_decoder import MAX_MEMORY_BYTES, SubprocessDecoder
from tests.support.queue import run_queued_tasks
from tests.support.tracks import create_exact_track, write_openpose

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def decoder():
    return SubprocessDecoder()


def generate_corrupt_copies(content, count):
    """Yield `count` copies of `content` with random bytes overwritten. A fifth are truncated."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        data = np.frombuffer(content, np.uint8).copy()
        # Cubing concentrates the offsets near the start, where the headers are.
        offsets = (len(data) * rng.random(rng.integers(1, 12)) ** 3).astype(int)
        data[offsets] = rng.integers(0, 256, len(offsets))
        yield data[: rng.integers(len(data)) if rng.random() < 0.2 else None].tobytes()


def fuzz_analysis(corrupted_path, input_path, count, **options):
    """Analyze `input_path` for `count` corruptions of one file. Return the labels and reasons."""
    outcomes = set()
    for content in generate_corrupt_copies(corrupted_path.read_bytes(), count):
        corrupted_path.write_bytes(content)
        try:
            outcomes.add(analyze(input_path, Subject(), **options).gait_type.label)
        except InputRejectedError as error:
            outcomes.add(error.reason)
    return outcomes


def test_decoder_has_memory_limit_and_no_credentials(monkeypatch, synthetic_video):
    monkeypatch.setenv("EMAIL_URL", "smtp://user:password@127.0.0.1")
    decoder = SubprocessDecoder()
    decoder.read_creation_time(synthetic_video)
    process = psutil.Process(decoder.process.pid)
    assert process.rlimit(resource.RLIMIT_DATA) == (MAX_MEMORY_BYTES,) * 2
    assert not process.environ().keys() & {"EMAIL_URL", "DATABASE_URL"}


@pytest.mark.parametrize("fault_signal", [signal.SIGSEGV, signal.SIGSTOP])
def test_decoder_crash_or_hang_fails_only_current_recording(
    submit_video, synthetic_video, monkeypatch, fault_signal
):
    monkeypatch.setattr(subprocess_decoder, "READ_TIMEOUT_S", 4)
    decoder = SubprocessDecoder()
    pending_signals = [fault_signal]
    read_frames = decoder.read_frames

    def read_frames_with_fault(path, quarter_turns):
        for frame in read_frames(path, quarter_turns):
            # A signal between two requests would only restart the subprocess.
            if pending_signals:
                decoder.process.send_signal(pending_signals.pop())
            yield frame

    monkeypatch.setattr(decoder, "read_frames", read_frames_with_fault)
    monkeypatch.setattr(analysis, "get_decoder", lambda: decoder)
    recordings = [submit_video(synthetic_video.read_bytes() + bytes(count)) for count in range(2)]
    run_queued_tasks()
    statuses = [Recording.objects.get(pk=recording.pk).status for recording in recordings]
    assert statuses == ["failed", "done"]


def test_decoder_playlist_opens_no_other_file_or_url(decoder, synthetic_video, tmp_path):
    path = tmp_path / "walk.mp4"
    (tmp_path / "other.mp4").write_bytes(synthetic_video.read_bytes())
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        for target in ("other.mp4", f"http://127.0.0.1:{listener.getsockname()[1]}/other.mp4"):
            for playlist in (
                f"#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{target}\n#EXT-X-ENDLIST\n",
                f"ffconcat version 1.0\nfile {target}\n",
            ):
                path.write_text(playlist)
                with pytest.raises(InputRejectedError, match="not a video"):
                    list(decoder.read_frames(path))
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_decoder_corrupt_videos_give_frames_or_rejection(decoder, tmp_path):
    path = tmp_path / "walk.mp4"
    write_mp4(render_gait(SyntheticGait(), duration_s=1, size=(160, 90)), path)
    outcomes = set()
    for content in generate_corrupt_copies(path.read_bytes(), 300):
        path.write_bytes(content)
        try:
            decoder.read_creation_time(path)
            write_mp4(decoder.read_frames(path), tmp_path / "playback.mp4")
            outcomes.add("decoded")
        except InputRejectedError as error:
            outcomes.add(error.reason)
    assert outcomes >= {"decoded", "damaged", "not_a_video"}


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".bmp", ".tif", ".webp"])
@pytest.mark.filterwarnings("ignore")
def test_analyze_corrupt_images_give_label_or_rejection(tmp_path, suffix):
    path = tmp_path / f"sei{suffix}"
    cv2.imwrite(path, cv2.imread(PRETRAINED_MODEL_DIRECTORY / TYPICAL_SEI_FILE_NAME))
    assert "unsupported_image" in fuzz_analysis(path, path, 40)


def test_analyze_corrupt_keypoints_give_label_or_rejection(tmp_path):
    directory = write_openpose(tmp_path / "walk", create_exact_track(SyntheticGait(), seconds=3))
    outcomes = fuzz_analysis(directory / "walk_9_keypoints.json", directory, 40, fps=30)
    assert "bad_keypoints" in outcomes
