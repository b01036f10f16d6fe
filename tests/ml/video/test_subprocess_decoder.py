"""The subprocess decoder's output. tests/security/test_decoder.py tests its isolation."""

import pytest

from ml.video.decode import read_frames
from ml.video.subprocess_decoder import SubprocessDecoder


@pytest.mark.slow
def test_subprocess_decoder_matches_in_process_frames_after_abandoned_request(synthetic_video):
    decoder = SubprocessDecoder()
    next(decoder.read_frames(synthetic_video))
    frames = decoder.read_frames(synthetic_video, quarter_turns=1)
    for frame, expected in zip(frames, read_frames(synthetic_video, quarter_turns=1), strict=True):
        assert frame.time_s == expected.time_s
        assert (frame.rgb == expected.rgb).all()
