import numpy as np
import pytest

from ml.segmentation.kinematics import ARM, Segment
from ml.training.examples import Example
from ml.training.sampling import PretrainingSampler
from tests.support.training_examples import EXAMPLES, STOOPED_CYCLE


@pytest.mark.slow
def test_sample_batch_has_missing_segments_equally_often_in_every_class():
    armless_cycle = STOOPED_CYCLE.copy()
    armless_cycle[:, ARM] = np.nan
    examples = [*EXAMPLES, Example("armless", "parkinson", "synthetic", armless_cycle[None])]
    angles, targets = PretrainingSampler(examples, np.random.default_rng(0)).sample_batch(6000)
    for segment in (Segment.FOREARM, Segment.FOOT):
        missing_fractions = np.isnan(angles[:, 0, segment, 0]) @ targets / targets.sum(axis=0)
        assert np.ptp(missing_fractions) < 0.06
