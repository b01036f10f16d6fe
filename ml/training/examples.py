"""Convert the public data sets into segment angles for training and evaluation."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np

from ml.classifier.segment_angles import compute_walk_angles, remove_high_harmonics
from ml.core.arrays import FloatArray
from ml.core.errors import InputRejectedError
from ml.core.overrides import NO_OVERRIDES, AnalysisOverrides
from ml.datasets.cmu import read_cmu_recordings
from ml.datasets.joint_curves import (
    HEALTHY_CURVES_PATH,
    PARKINSON_CURVES_PATH,
    read_joint_curves,
    read_updrs_gait_scores,
)
from ml.datasets.koa import read_koa_recordings
from ml.datasets.leuven import read_leuven_recordings
from ml.datasets.mocap import (
    extract_trial_cycles,
    read_healthy_trials,
    read_parkinson_trials,
    read_treadmill_recordings,
)
from ml.datasets.records import LabeledRecording
from ml.datasets.videos import read_video_recordings
from ml.energy_images.gei import compute_gei
from ml.pipeline.walk import find_walk
from ml.pose.skeleton import Side
from ml.segmentation.cycles import PHASE_COUNT, GaitCycle
from ml.segmentation.kinematics import FLAT_FOOT_DEG, Segment

REAL_TIME_OVERRIDES = AnalysisOverrides(slowdown_factor=1)
SLOWED_LABEL_SUFFIX = "at three-quarter speed"
_SLOWED_SPEED_FACTOR = 0.75
_TARGET_CLASSES = {
    "normal": "normal",
    "parkinson": "propulsive",
    "knee-osteoarthritis": "other",
    "cerebral-palsy": "scissor",
}
# Below this UPDRS gait score, a clinician observed little or no impairment.
_MIN_IMPAIRED_UPDRS_SCORE = 2


@dataclass(frozen=True)
class Example:
    """One recording's gait cycles and label."""

    subject_id: str
    true_label: str
    """The data set's own label, which need not be one of the classifier's classes."""
    collection: str
    segment_angles: FloatArray = field(
        default_factory=lambda: np.empty((0, PHASE_COUNT, len(Segment), 2))
    )
    """Degrees, as [cycle, phase, segment, (near, far)]. Empty if the recording was rejected."""
    near_sides: tuple[Side, ...] = ()
    gei: FloatArray | None = None
    is_legs_only: bool = False

    @property
    def target_class(self) -> str | None:
        """The class to train on, or None for a recording that is used only for evaluation."""
        return _TARGET_CLASSES.get(self.true_label)


def load_training_examples(data_directory: Path) -> list[Example]:
    """Load every training collection, with a slowed copy of each healthy video recording."""
    examples = []
    for recording in chain(
        read_koa_recordings(data_directory), read_video_recordings(data_directory, use="train")
    ):
        examples += build_examples_with_slowed_copy(recording)
    mocap_examples = [
        _attach_cycles(
            Example(trial.subject_id, trial.label, "laboratory markers"),
            extract_trial_cycles(trial),
        )
        for trial in chain(
            read_healthy_trials(data_directory), read_parkinson_trials(data_directory)
        )
    ]
    for recording in read_cmu_recordings(data_directory):
        examples.append(build_example(recording, REAL_TIME_OVERRIDES))
    for recording in chain(
        read_treadmill_recordings(data_directory), read_leuven_recordings(data_directory)
    ):
        examples.append(replace(build_example(recording, REAL_TIME_OVERRIDES), is_legs_only=True))
    healthy_angles = np.concatenate(
        [example.segment_angles for example in mocap_examples if example.target_class == "normal"]
    )
    curve_examples = _load_curve_examples(data_directory, healthy_angles.mean(axis=0))
    return [*examples, *mocap_examples, *curve_examples]


def build_example(
    recording: LabeledRecording, overrides: AnalysisOverrides = NO_OVERRIDES
) -> Example:
    """Segment `recording` into gait cycles. The example has none if the analysis rejects it."""
    # Gait in early osteoarthritis is mostly within the healthy range. A separate label keeps it
    # out of training, where it would make healthy gait look abnormal.
    is_early_stage = recording.disease_stage == "early"
    true_label = f"{recording.label}, early" if is_early_stage else recording.label
    example = Example(recording.subject_id, true_label, recording.collection)
    with suppress(InputRejectedError):
        return _attach_cycles(example, find_walk(recording.tracks, overrides=overrides).cycles)
    return example


def build_examples_with_slowed_copy(recording: LabeledRecording) -> list[Example]:
    """Return the example of `recording` and, if it is healthy, one at three-quarter speed."""
    if recording.label != "normal":
        return [build_example(recording)]
    slowed_recording = replace(
        recording,
        tracks=tuple(track.retime(_SLOWED_SPEED_FACTOR) for track in recording.tracks),
        label=f"normal, {SLOWED_LABEL_SUFFIX}",
    )
    return [build_example(recording), build_example(slowed_recording)]


def _attach_cycles(example: Example, cycles: Sequence[GaitCycle]) -> Example:
    angles, near_sides = compute_walk_angles(cycles)
    return replace(
        example, segment_angles=angles, near_sides=tuple(near_sides), gei=compute_gei(cycles)
    )


def _load_curve_examples(data_directory: Path, healthy_mean: FloatArray) -> Iterator[Example]:
    """Yield legs-only examples of the published joint curves, aligned to `healthy_mean`."""
    healthy_sessions, healthy_angles = _read_leg_angles(data_directory / HEALTHY_CURVES_PATH)
    # The laboratory's angles differ by up to 6 degrees from those of 2D joint positions.
    offsets_deg = np.nan_to_num(healthy_mean - healthy_angles.mean(axis=(0, 1)))
    offsets_deg[:, Segment.TRUNK] = 0

    def build_curve_example(subject_id: str, true_label: str, angles: FloatArray) -> Example:
        return Example(
            subject_id,
            true_label,
            "laboratory leg curves",
            remove_high_harmonics(angles + offsets_deg),
            tuple(Side),
            is_legs_only=True,
        )

    for session_id, angles in zip(healthy_sessions, healthy_angles, strict=True):
        yield build_curve_example(f"fukuchi-{session_id}", "normal", angles)
    updrs_scores = read_updrs_gait_scores(data_directory)
    patient_sessions, patient_angles = _read_leg_angles(data_directory / PARKINSON_CURVES_PATH)
    for session_id, angles in zip(patient_sessions, patient_angles, strict=True):
        is_impaired = updrs_scores[session_id] >= _MIN_IMPAIRED_UPDRS_SCORE
        true_label = "parkinson" if is_impaired else "parkinson, little impaired"
        yield build_curve_example(f"shida-{session_id.partition('_')[0]}", true_label, angles)


def _read_leg_angles(path: Path) -> tuple[list[str], FloatArray]:
    """Return the session IDs and, for each, one cycle seen from the left and one from the right."""
    session_ids, curves = read_joint_curves(path)
    thigh = curves["hip"]
    shank = curves["hip"] - curves["knee"]
    foot = shank + curves["ankle"] + FLAT_FOOT_DEG
    trunk = np.zeros_like(thigh)
    missing_arm = np.full_like(thigh, np.nan)
    near_angles = np.stack([trunk, missing_arm, missing_arm, thigh, shank, foot], axis=-1)
    far_angles = np.roll(near_angles[:, ::-1], PHASE_COUNT // 2, axis=2)
    return session_ids, np.stack([near_angles, far_angles], axis=-1)
