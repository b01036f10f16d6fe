"""The CMU Graphics Lab's motion capture: healthy walking, projected onto the sagittal plane."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pybvh

from ml.datasets.records import LabeledRecording
from ml.pose.skeleton import Joint
from ml.pose.track import PoseTrack

# In the order of `Joint`, where "?" is l or r. There is no heel node, so the ankle is repeated.
_NODE_NAMES = ("?Shldr", "?ForeArm", "?Hand", "?Thigh", "?Shin", "?Foot", "?Foot", "EndSite?Foot")


def read_cmu_recordings(data_directory: Path) -> Iterator[LabeledRecording]:
    for path in sorted((data_directory / "mocap/cmu").glob("*.bvh")):
        motion = pybvh.read_bvh_file(path)
        node_indices = [
            [motion.node_index[name.replace("?", side)] for side in "lr"] for name in _NODE_NAMES
        ]
        # Skip the first frame, which is the rest pose.
        joints = motion.node_positions()[1:, node_indices]
        forward = (joints[-1] - joints[0])[Joint.HIP, 0] * (1, 0, 1)
        axes = np.column_stack([forward / np.linalg.norm(forward), (0, -1, 0)])
        track = PoseTrack("markers", np.arange(len(joints)) / motion.fps, 10 * joints @ axes)
        subject_id = f"cmu-{path.stem.partition('_')[0]}"
        yield LabeledRecording(path.stem, subject_id, "normal", "cmu markers", (track,))
