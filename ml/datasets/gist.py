"""GIST (Jun et al. 2020): acted gaits as Kinect skeletons, projected onto the sagittal plane."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ml.datasets.records import LabeledRecording
from ml.pose.track import PoseTrack

GIST_LABELS = ("normal", "steppage", "antalgic", "lurch", "stiff_legged", "trendelenburg")
# Left and right Kinect joints in the order of `Joint`. The ankle replaces the missing heel.
_JOINT_INDICES = np.array(
    [[4, 8], [5, 9], [6, 10], [12, 16], [13, 17], [14, 18], [14, 18], [15, 19]]
)


def read_gist_recordings(data_directory: Path, *, label: str) -> Iterator[LabeledRecording]:
    """Yield each trial of `label` once, from the one of the six sensors with the most frames."""
    for path in sorted((data_directory / "keypoints/gist").glob(f"*_{label}.npz")):
        subject_id = f"gist-{path.stem.partition('_')[0]}"
        with np.load(path) as arrays:
            for trial in sorted({key.partition("_")[0] for key in arrays}):
                time_keys = [key for key in arrays if key.startswith(trial) and key.endswith("_t")]
                time_key = max(time_keys, key=lambda key: len(arrays[key]))
                times_s = np.unwrap(arrays[time_key].astype(float), period=60)
                times_s, frame_indices = np.unique(times_s - times_s.min(), return_index=True)
                joints = arrays[time_key.removesuffix("t") + "xyz"][frame_indices][
                    :, _JOINT_INDICES
                ]
                track = PoseTrack("kinect", times_s, joints[..., 1:] * (1.0, -1.0))
                name = f"{path.stem}_{trial}"
                yield LabeledRecording(name, subject_id, label, "gist kinect", (track,))
