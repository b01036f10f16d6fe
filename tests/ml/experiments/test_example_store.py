import cv2
import pytest

from ml.datasets.discovery import find_sources
from ml.datasets.preprocessing import PreprocessingConfig
from ml.experiments.example_store import open_example_store
from ml.synthetic.motion import SyntheticGait
from tests.support.silhouettes import render_silhouettes


@pytest.mark.slow
def test_open_example_store_rebuilds_after_a_file_changes(casia_directory, tmp_path):
    def get_store_digest():
        sources = find_sources(casia_directory)
        return open_example_store(sources, PreprocessingConfig("frame", 32), tmp_path).digest

    original_digest = get_store_digest()
    changed_frame = next(render_silhouettes(SyntheticGait(trunk_lean_deg=40)))
    cv2.imwrite(casia_directory / "001/fq00/001.png", changed_frame)
    assert get_store_digest() != original_digest
