"""GAVD: recordings as the joint angles of the SKEL body model."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ml.core.arrays import FloatArray
from ml.datasets.angle_tracks import build_track_from_angles
from ml.datasets.records import LabeledRecording, read_csv_rows
from ml.pose.track import PoseTrack

_ASSUMED_STRIDE_TIME_S = 1.2
_SIDE_VIEW_THRESHOLD = 0.7
# SKEL's mean values for a healthy subject's upright trunk and hanging arm.
_UPRIGHT_TRUNK_DEG = 9
_HANGING_ARM_DEG = 20
_FFT_LENGTH = 8192
_LABELS = {"parkinsons": "parkinson", "cerebral palsy": "cerebral-palsy"}


def read_gavd_recordings(data_directory: Path) -> Iterator[LabeledRecording]:
    """Yield each recording, timed to a typical stride time because GAVD gives no frame rate."""
    directory = data_directory / "angles/gavd"
    for row in read_csv_rows(directory / "index.csv"):
        view = "side" if float(row["side_on"]) > _SIDE_VIEW_THRESHOLD else "other"
        yield LabeledRecording(
            name=row["file"],
            subject_id=f"gavd-{row['source_video']}",
            label=_LABELS.get(row["label"], row["label"]),
            collection=f"gavd {view}-view angles",
            tracks=(_build_track(np.degrees(np.load(directory / row["file"]))),),
        )


def _build_track(skel_deg: FloatArray) -> PoseTrack:
    # The image's y axis points down, so an upright pelvis has a tilt of 180 degrees.
    pelvis = skel_deg[:, :1] % 360 - 180
    # The lower spine moves more of the trunk than the upper spine does.
    trunk = -pelvis - 0.8 * skel_deg[:, 18:19] - 0.35 * skel_deg[:, 21:22] - _UPRIGHT_TRUNK_DEG
    hip = skel_deg[:, [10, 3]]
    shoulder = skel_deg[:, [41, 31]]
    times_s = np.arange(len(skel_deg)) * _ASSUMED_STRIDE_TIME_S / _estimate_frames_per_stride(hip)
    return build_track_from_angles(
        times_s,
        trunk=trunk,
        upper_arm=shoulder - _HANGING_ARM_DEG - trunk,
        elbow=skel_deg[:, [42, 32]],
        thigh=hip + pelvis,
        knee=skel_deg[:, [13, 6]],
        ankle=skel_deg[:, [14, 7]],
    )


def _estimate_frames_per_stride(hip_deg: FloatArray) -> float:
    """Return the dominant period of the difference between the left and right hip angles."""
    # Differentiating suppresses slow drift over the recording.
    velocity = gaussian_filter1d(hip_deg[:, 0] - hip_deg[:, 1], 2, order=1)
    spectrum = abs(np.fft.rfft(velocity, _FFT_LENGTH))
    min_bin = _FFT_LENGTH // len(velocity)
    return float(_FFT_LENGTH / (min_bin + spectrum[min_bin:].argmax()))
