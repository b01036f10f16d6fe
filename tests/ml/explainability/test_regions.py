import numpy as np

from ml.explainability.regions import compute_region_fractions, compute_skeleton_regions
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import compute_near_side_angles


def test_compute_region_fractions_assigns_attribution_to_underlying_region():
    regions = compute_skeleton_regions(compute_near_side_angles(SyntheticGait())[None])
    top_rows, bottom_rows = np.zeros((2, 224, 224))
    top_rows[:40] = 1
    bottom_rows[213:] = 1
    assert compute_region_fractions(top_rows, regions) == {"trunk": 1}
    assert compute_region_fractions(bottom_rows, regions)["feet"] > 0.9
