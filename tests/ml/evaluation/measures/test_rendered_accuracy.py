import pytest

from ml.datasets.mocap import read_parkinson_trials
from ml.evaluation.measures.rendered_accuracy import MeasurementErrors, analyze_rendered_walks


@pytest.mark.slow
def test_analyze_rendered_walks_parkinson_trials_have_accurate_speed(real_data):
    errors = MeasurementErrors()
    for result in analyze_rendered_walks(list(read_parkinson_trials(real_data)), as_video=False):
        errors.add(result)
    assert set(errors.is_rejected) == {False}
    assert errors.compute_mae("speed_mps") < 0.05
