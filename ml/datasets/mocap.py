"""C3D marker trials: Schreiber and Moissenet 2019, Shida et al. 2023 and Fukuchi et al. 2018."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import c3d
import numpy as np

from ml.core.arrays import FloatArray
from ml.datasets.records import LabeledRecording, read_csv_rows
from ml.pose.skeleton import Joint, Side
from ml.pose.track import PoseTrack
from ml.segmentation.cycles import GaitCycle, find_cycles
from ml.segmentation.events import EventKind, GaitEvent
from ml.segmentation.passes import find_passes
from ml.synthetic.camera import Camera

_MIN_OVERGROUND_DISTANCE_M = 0.3
# For each `Joint`, the markers whose mean position is nearest to it. "?" stands for L or R.
_HEALTHY_MARKERS = "?_SAE ?_HLE+?_HME ?_RSP+?_UHE ?_FTC ?_FLE+?_FME ?_FAL+?_TAM ?_FCC ?_FM2"
_PARKINSON_MARKERS = (
    "?SHO ?EL+?EM ?WL+?WM ?.GTR ?.Knee+?.Knee.Medial ?.Ankle+?.Ankle.Medial ?.Heel ?.MT1+?.MT5"
)
# There are no markers above the pelvis, so the iliac crest is a placeholder for the upper body.
_TREADMILL_MARKERS = "?.Iliac.Crest " * 3 + "?.GTR ?.Knee ?.Ankle ?.Heel ?.MT1+?.MT5"


@dataclass(frozen=True)
class MocapTrial:
    """A motion capture trial with the laboratory's own gait events."""

    name: str
    subject_id: str
    label: str
    height_m: float
    times_s: FloatArray
    joints: FloatArray
    """Meters, as [frame, joint, side, (forward, left, up)], from the floor at mid-path."""
    events: tuple[GaitEvent, ...]


def read_healthy_trials(data_directory: Path) -> Iterator[MocapTrial]:
    """Yield the trials of Schreiber and Moissenet 2019."""
    directory = data_directory / "mocap/healthy"
    subjects = read_csv_rows(directory / "anthropometrics.csv")
    heights_m = {row["subjectID"]: row["height"] for row in subjects}
    for name, events in _read_events(directory).items():
        subject = name.partition("_")[0]
        times_s, joints = _read_joints(directory / name, _HEALTHY_MARKERS, up_axis=2)
        height_m = float(heights_m[subject])
        yield MocapTrial(name, f"schreiber-{subject}", "normal", height_m, times_s, joints, events)


def read_parkinson_trials(data_directory: Path) -> Iterator[MocapTrial]:
    """Yield the trials of Shida et al. 2023."""
    directory = data_directory / "mocap/parkinson"
    subjects = read_csv_rows(data_directory / "angles/parkinson/subjects.csv")
    heights_cm = {row["ID"]: row["Height (cm)"] for row in subjects}
    for name, events in _read_events(directory).items():
        subject = name.split("_")[2]
        times_s, joints = _read_joints(directory / name, _PARKINSON_MARKERS, up_axis=1)
        height_m = float(heights_cm[subject]) / 100
        yield MocapTrial(name, f"shida-{subject}", "parkinson", height_m, times_s, joints, events)


def read_treadmill_recordings(data_directory: Path) -> Iterator[LabeledRecording]:
    """Yield healthy trials at 40% and 70% of preferred speed. Only the legs were measured."""
    for path in sorted((data_directory / "mocap/treadmill").glob("*.c3d")):
        times_s, joints = _read_joints(path, _TREADMILL_MARKERS, up_axis=1)
        joints[:, Joint.SHOULDER] = joints[:, Joint.HIP] + (0, 0, 0.5)
        joints[:, Joint.ELBOW : Joint.HIP] = np.nan
        track = PoseTrack("markers", times_s, joints[..., ::2] * (1000, -1000))
        subject_id = f"fukuchi-{path.stem.partition('_')[2][:6]}"
        yield LabeledRecording(path.stem, subject_id, "normal", "slow treadmill markers", (track,))


def extract_trial_cycles(trial: MocapTrial) -> list[GaitCycle]:
    """Return the cycles that error-free pose estimation would give, cut at `trial.events`."""
    camera = Camera()
    image_size = np.array(camera.size, dtype=float)
    track = PoseTrack("markers", trial.times_s, camera.project(trial.joints), image_size=image_size)
    return [
        cycle
        for walking_pass in find_passes(track)
        for cycle in find_cycles(walking_pass, [list(trial.events)])
    ]


def _read_events(directory: Path) -> dict[str, tuple[GaitEvent, ...]]:
    """Return each trial's events in time order, by file name."""
    events_by_file: dict[str, list[GaitEvent]] = {}
    for row in read_csv_rows(directory / "events.csv"):
        # Context and label are "Left" and "Foot Strike1" in one data set, "LHS" and "" in another.
        is_heel_strike = "Strike" in row["label"] or row["context"].endswith("HS")
        kind = EventKind.HEEL_STRIKE if is_heel_strike else EventKind.TOE_OFF
        side = Side.LEFT if row["context"].startswith("L") else Side.RIGHT
        event = GaitEvent(kind, side, float(row["seconds_from_first_frame"]))
        events_by_file.setdefault(row["file"], []).append(event)
    return {
        name: tuple(sorted(events, key=lambda event: event.time_s))
        for name, events in events_by_file.items()
    }


def _read_joints(path: Path, marker_set: str, *, up_axis: int) -> tuple[FloatArray, FloatArray]:
    """Return a C3D file's frame times, and its joints in the axes of `MocapTrial.joints`."""
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        reader = c3d.Reader(file)
        labels = [label.strip() for label in reader.point_labels]
        samples = np.array([points for _, points, _ in reader.read_frames()], dtype=float)
    # A negative residual means that the marker was not tracked.
    markers_m = np.where(samples[..., 3:4] < 0, np.nan, samples[..., :3] / 1000)

    def average_markers(pattern: str, side: str) -> FloatArray:
        # A few trials lack the medial markers.
        names = pattern.replace("?", side).split("+")
        indices = [labels.index(name) for name in names if name in labels]
        return np.asarray(markers_m[:, indices].mean(axis=1))

    positions = [
        [average_markers(pattern, side) for side in "LR"] for pattern in marker_set.split()
    ]
    joints = np.moveaxis(np.array(positions), 2, 0)
    pelvis = joints[:, Joint.HIP].mean(axis=1)
    # The hip markers are on the skin, about twice as far from the midline as the joint centers.
    joints[:, Joint.HIP] = (joints[:, Joint.HIP] + pelvis[:, None]) / 2
    up = np.eye(3)[up_axis]
    forward = (pelvis[-1] - pelvis[0]) * (1 - up)
    if np.linalg.norm(forward) < _MIN_OVERGROUND_DISTANCE_M:
        foot_directions = joints[:, Joint.TOE] - joints[:, Joint.HEEL]
        forward = np.nanmean(foot_directions, axis=(0, 1)) * (1 - up)
    forward /= np.linalg.norm(forward)
    origin = (pelvis[0] + pelvis[-1]) / 2 * (1 - up)
    axes = np.column_stack([forward, np.cross(up, forward), up])
    return np.arange(len(joints)) / reader.point_rate, (joints - origin) @ axes
