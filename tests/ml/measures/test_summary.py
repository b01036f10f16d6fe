import pytest

from ml.analysis import analyze_tracks
from ml.core.subject import Subject
from ml.measures.labels import build_readings
from ml.measures.repeatability import get_minimal_detectable_changes
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import create_exact_track

PREFIXES_WITHOUT_MDC = ("arm_", "elbow_", "stride_time_var")


@pytest.mark.parametrize("height_cm", [None, 170])
def test_measure_walk_keys_have_labels_and_minimal_detectable_changes(height_cm):
    track = create_exact_track(SyntheticGait(), seconds=12)
    measures = analyze_tracks([track], Subject(height_cm)).measures
    assert "stride_time_variability_pct" in measures
    assert {reading.key for reading in build_readings(measures, {})} == set(measures)
    keys_without_mdc = measures.keys() - get_minimal_detectable_changes(height_cm).keys()
    assert all(key.startswith(PREFIXES_WITHOUT_MDC) for key in keys_without_mdc)
