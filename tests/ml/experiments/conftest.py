import pytest

from ml.synthetic.motion import SyntheticGait
from tests.support.silhouettes import render_silhouettes, write_frames


@pytest.fixture
def casia_directory(tmp_path):
    """Return a data set in CASIA C's layout, with two subjects and two classes."""
    root = tmp_path / "casia"
    for trial, stride_scale in (("fq00", 1.1), ("fs00", 0.5)):
        gait = SyntheticGait(stride_scale=stride_scale)
        for subject_number in (1, 2):
            frames = render_silhouettes(gait, duration_s=1, line_px=7 + subject_number)
            write_frames(root / f"00{subject_number}/{trial}", frames)
    return root
