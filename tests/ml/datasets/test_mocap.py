import numpy as np
import pytest

from ml.classifier.segment_angles import compute_cycle_angles
from ml.datasets.mocap import extract_trial_cycles, read_healthy_trials
from ml.segmentation.kinematics import compute_knee_flexion


@pytest.mark.slow
def test_read_healthy_trials_gives_normal_peak_knee_flexion(real_data):
    cycles_by_trial = [extract_trial_cycles(trial) for trial in read_healthy_trials(real_data)]
    peaks_deg = [
        compute_knee_flexion(compute_cycle_angles(cycle)).max()
        for cycles in cycles_by_trial
        for cycle in cycles
    ]
    assert all(cycles_by_trial)
    assert np.median(peaks_deg) == pytest.approx(62, abs=6)
