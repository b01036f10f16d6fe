import numpy as np

from ml.segmentation.kinematics import Segment, compute_joint_positions, compute_segment_angles
from tests.support.training_examples import HEALTHY_CYCLE


def test_compute_segment_angles_inverts_compute_joint_positions():
    angles = compute_segment_angles(compute_joint_positions(HEALTHY_CYCLE))
    expected = HEALTHY_CYCLE[:, : Segment.FOOT]
    np.testing.assert_allclose(angles[:, : Segment.FOOT], expected, atol=1e-6)
