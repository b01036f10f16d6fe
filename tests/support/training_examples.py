"""Synthetic gait cycles, and a minimal training set of two subjects for each of three labels."""

from ml.pose.skeleton import Side
from ml.synthetic.motion import SyntheticGait
from ml.training.examples import Example
from tests.support.tracks import compute_near_side_angles

HEALTHY_CYCLE = compute_near_side_angles(SyntheticGait())
SHORT_STEP_CYCLE = compute_near_side_angles(SyntheticGait(stride_scale=0.55))
STOOPED_CYCLE = compute_near_side_angles(SyntheticGait(stride_scale=0.4, trunk_lean_deg=25))
CYCLES_BY_LABEL = {
    "normal": HEALTHY_CYCLE,
    "knee-osteoarthritis": SHORT_STEP_CYCLE,
    "parkinson": STOOPED_CYCLE,
}
EXAMPLES = [
    Example(f"{label}-{index}", label, "synthetic", cycle[None], (Side.RIGHT,))
    for label, cycle in CYCLES_BY_LABEL.items()
    for index in range(2)
]
