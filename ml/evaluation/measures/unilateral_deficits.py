"""Detection of a unilateral deficit on the correct side, whichever side faces the camera."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np

from ml.core.arrays import FloatArray
from ml.core.subject import Subject
from ml.datasets.gist import read_gist_recordings
from ml.datasets.mocap import MocapTrial
from ml.datasets.stroke import read_stroke_knee_curves
from ml.evaluation.measures.mocap_rendering import (
    render_frames,
    render_keypoints,
    repeat_first_stride,
)
from ml.evaluation.measures.rendered_accuracy import WALK_DISTANCE_M
from ml.evaluation.measures.results import analyze_or_none
from ml.evaluation.tables import Table, format_count
from ml.pipeline.pose_network import get_pose_network
from ml.pipeline.result import Analysis
from ml.pose.skeleton import FOOT, Joint, Side
from ml.pose.tracker import track_people
from ml.segmentation.events import EventKind
from ml.segmentation.kinematics import (
    Segment,
    compute_knee_flexion,
    compute_segment_angles,
    compute_segment_direction,
)
from ml.synthetic.camera import Camera

# Stiff-knee gait is commonly defined as a peak flexion below 45 degrees.
_STIFF_KNEE_THRESHOLD_DEG = 45

_Case = tuple[Analysis | None, Side]
"""An analysis, or None for a rejection, and the side that is truly affected."""


def build_unilateral_deficit_table(
    data_directory: Path, healthy_trials: Sequence[MocapTrial]
) -> Table:
    """Count findings by side for stroke knee curves applied to trials, and for acted steppage."""
    groups: dict[str, list[_Case]] = defaultdict(list)
    rng = np.random.default_rng(0)
    stiff_knee_curves = [
        knee_curves
        for knee_curves in read_stroke_knee_curves(data_directory)
        if knee_curves[:, 0].max() < _STIFF_KNEE_THRESHOLD_DEG
    ]
    for index, (knee_curves, base) in enumerate(zip(stiff_knee_curves, cycle(healthy_trials))):
        side = list(Side)[index % 2]
        trial = _apply_knee_curves(repeat_first_stride(base, WALK_DISTANCE_M), knee_curves, side)
        for direction in (1, -1):
            camera = Camera(direction=direction)
            view = "near" if (direction > 0) == (side is Side.RIGHT) else "far"
            for rendering, tracks in (
                ("keypoints", (render_keypoints(trial, camera, rng),)),
                ("drawn", track_people(render_frames(trial, camera), get_pose_network())),
            ):
                analysis = analyze_or_none(tracks, Subject(100 * trial.height_m))
                groups[f"stroke, rendered, {rendering}, {view} leg"].append((analysis, side))
    table: Table = [["walks", "refused", "found on that leg", "found on the other"]]
    table += [_build_row(name, cases, "stiff_knee") for name, cases in sorted(groups.items())]
    acted_cases = [
        (analyze_or_none(recording.tracks, Subject()), Side.RIGHT)
        for recording in read_gist_recordings(data_directory, label="steppage")
    ]
    return [*table, _build_row("acted steppage, Kinect", acted_cases, "high_knee")]


def _build_row(name: str, cases: list[_Case], code_prefix: str) -> list[object]:
    def has_finding(analysis: Analysis | None, side: Side) -> bool:
        findings = analysis.findings if analysis else ()
        return any(finding.code == f"{code_prefix}_{side}" for finding in findings)

    return [
        name,
        format_count(analysis is None for analysis, _ in cases),
        format_count(has_finding(analysis, side) for analysis, side in cases),
        format_count(has_finding(analysis, side.opposite) for analysis, side in cases),
    ]


def _apply_knee_curves(
    trial: MocapTrial, knee_curves: FloatArray, paretic_side: Side
) -> MocapTrial:
    """Return `trial` with a patient's `knee_curves`: [percent of cycle, (paretic, opposite)]."""
    first_contact_s, second_contact_s, *_ = (
        event.time_s
        for event in trial.events
        if (event.kind, event.side) == (EventKind.HEEL_STRIKE, paretic_side)
    )
    stride_s = second_contact_s - first_contact_s
    cycle_pct = 100 * ((trial.times_s - first_contact_s) / stride_s % 1)
    joints = trial.joints.copy()
    # `sagittal_points` and `leg` are views, so assignments to them change `joints`.
    sagittal_points = joints[..., ::2]
    angles = compute_segment_angles(sagittal_points)
    for side, curve in zip((paretic_side, paretic_side.opposite), knee_curves.T, strict=True):
        leg = sagittal_points[:, :, side.column]
        target_deg = np.interp(cycle_pct, np.arange(len(curve)), curve)
        change_deg = target_deg - compute_knee_flexion(angles)[:, side.column]
        thigh_deg = angles[:, Segment.THIGH, side.column] + change_deg / 2
        shank_deg = angles[:, Segment.SHANK, side.column] - change_deg / 2
        segments = np.diff(leg[:, Joint.HIP : Joint.HEEL], axis=1)
        thigh_m, shank_m = np.linalg.norm(segments, axis=-1).T
        knee = leg[:, Joint.HIP] + thigh_m[:, None] * compute_segment_direction(thigh_deg)
        ankle = knee + shank_m[:, None] * compute_segment_direction(shank_deg)
        leg[:, FOOT] += (ankle - leg[:, Joint.ANKLE])[:, None]
        leg[:, Joint.KNEE] = knee
    return replace(trial, joints=joints)
