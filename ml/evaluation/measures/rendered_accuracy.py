"""Distance and angle errors on motion capture rendered through a virtual camera, not real video."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import fmean

import numpy as np

from ml.core.arrays import FloatArray
from ml.core.subject import Subject
from ml.datasets.mocap import MocapTrial, extract_trial_cycles
from ml.evaluation.measures.mocap_rendering import (
    render_frames,
    render_keypoints,
    repeat_first_stride,
    simulate_treadmill,
)
from ml.evaluation.measures.results import analyze_or_none
from ml.evaluation.tables import format_count
from ml.measures.summary import measure_walk
from ml.measures.units import convert_to_meters
from ml.pipeline.pose_network import get_pose_network
from ml.pipeline.result import Analysis
from ml.pose.skeleton import Joint, Side
from ml.pose.tracker import track_people
from ml.segmentation.cycles import PHASE_COUNT
from ml.segmentation.events import EventKind
from ml.segmentation.kinematics import Segment, compute_knee_flexion, compute_segment_angles
from ml.segmentation.signals import resample
from ml.segmentation.steady_state import select_steady_cycles
from ml.synthetic.camera import Camera

CAMERAS = {
    "level": Camera(),
    "tilted down": Camera(distance_m=3, height_m=1.5, pitch_deg=12, roll_deg=4),
    "on the floor": Camera(distance_m=3, height_m=0.15, pitch_deg=-13, roll_deg=-3),
    "oblique": Camera(distance_m=3.8, path_angle_deg=20),
    "panning": Camera(distance_m=2.8, height_m=1.3, pitch_deg=8, pans=True),
    "treadmill": Camera(distance_m=2.8, height_m=1, pitch_deg=3, roll_deg=3),
}
WALK_DISTANCE_M = 4.2


@dataclass(frozen=True)
class GroundTruth:
    values: dict[str, float]
    """By measure key."""
    knee_curves: dict[Side, FloatArray]


@dataclass(frozen=True)
class RenderedResult:
    """The analysis of one trial through one camera."""

    camera_name: str
    label: str
    ground_truth: GroundTruth
    analysis: Analysis | None
    """None if the rendering was rejected."""
    near_side: Side


def compute_ground_truth(trial: MocapTrial) -> GroundTruth:
    """Compute the reference values from the markers and the laboratory's events.

    Speed, step and stride length, knee peak, hip range and trunk lean are independent of the code
    under test. The other measures exist only as `ml.measures` defines them, so their reference is
    that code run on the exact joints.
    """
    sagittal_points = trial.joints[..., [0, 2]]
    contacts = [event for event in trial.events if event.kind is EventKind.HEEL_STRIKE]
    heels_x = sagittal_points[:, Joint.HEEL, :, 0]
    contacts_m = [
        np.interp(contact.time_s, trial.times_s, heels_x[:, contact.side.column])
        for contact in contacts
    ]
    steps = list(zip(contacts[1:], np.diff(contacts_m), strict=True))
    values: dict[str, float] = {}
    mean_angles = {}
    knee_curves = {}
    for side in Side:
        contact_times_s = [contact.time_s for contact in contacts if contact.side is side]
        phase_times_s = np.concatenate(
            [
                np.linspace(start_s, end_s, PHASE_COUNT, endpoint=False)
                for start_s, end_s in pairwise(contact_times_s)
            ]
        )
        angles = compute_segment_angles(resample(trial.times_s, sagittal_points, phase_times_s))
        mean_cycle = angles.reshape(-1, PHASE_COUNT, len(Segment), 2).mean(axis=0)
        mean_angles[side] = mean_cycle[..., side.column]
        knee_curves[side] = compute_knee_flexion(mean_cycle)[:, side.column]
        step_lengths_m = [length_m for contact, length_m in steps if contact.side is side]
        values |= {
            f"step_length_{side}_m": fmean(step_lengths_m),
            f"knee_peak_{side}_deg": float(knee_curves[side].max()),
            f"hip_range_{side}_deg": float(np.ptp(mean_angles[side][:, Segment.THIGH])),
        }
    # Use whole strides, so that both feet have equal weight.
    step_count = (len(contacts) - 1) // 2 * 2
    distance_m = contacts_m[step_count] - contacts_m[0]
    values["speed_mps"] = distance_m / (contacts[step_count].time_s - contacts[0].time_s)
    values["stride_length_m"] = distance_m / (step_count / 2)
    values["trunk_lean_deg"] = float(mean_angles[Side.LEFT][:, Segment.TRUNK].mean())

    cycles = extract_trial_cycles(trial)
    relative_measures, _ = measure_walk(select_steady_cycles(cycles), (), cycles)
    exact_measures = convert_to_meters(relative_measures, 100 * trial.height_m)
    exact_values = {key: measure.value for key, measure in exact_measures.items()}
    return GroundTruth(exact_values | values, knee_curves)


@dataclass
class MeasurementErrors:
    """Accumulates the errors against ground truth over a group of renderings."""

    is_rejected: list[bool] = field(default_factory=list)
    errors: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """Measured minus true value by measure, with sides pooled; and each knee curve's MAE."""
    interval_coverage: dict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))
    """By measure: whether each true value lies in the measured interval."""
    speeds: list[tuple[float, float]] = field(default_factory=list)
    """The true and the measured speed of each rendering."""

    def add(self, result: RenderedResult) -> None:
        analysis = result.analysis
        self.is_rejected.append(analysis is None)
        if analysis is None:
            return
        true_values = result.ground_truth.values
        self.speeds.append((true_values["speed_mps"], analysis.measures["speed_mps"].value))
        for key in true_values.keys() & analysis.measures.keys():
            measure = analysis.measures[key]
            name = key.replace("_left", "").replace("_right", "")
            self.errors[name].append(measure.value - true_values[key])
            self.interval_coverage[name].append(measure.low <= true_values[key] <= measure.high)
        for side, view in ((result.near_side, "near"), (result.near_side.opposite, "far")):
            residuals = analysis.curves[f"knee_{side}_deg"] - result.ground_truth.knee_curves[side]
            self.errors[f"{view} knee"].append(float(abs(residuals).mean()))

    def compute_mae(self, name: str) -> float:
        """Return the mean absolute error of `name`, a key of `errors`."""
        return float(np.abs(self.errors[name]).mean())

    def format_metrics(self) -> dict[str, str]:
        """Return one table column of the main mean absolute errors, by row name."""
        return {
            "walks (refused)": f"{len(self.is_rejected)} ({sum(self.is_rejected)})",
            "speed, m/s": f"{self.compute_mae('speed_mps'):.3f}",
            "mean step length, cm": f"{50 * self.compute_mae('stride_length_m'):.1f}",
            "one side's step length, cm": f"{100 * self.compute_mae('step_length_m'):.1f}",
            "near knee curve, deg": f"{self.compute_mae('near knee'):.1f}",
            "far knee curve, deg": f"{self.compute_mae('far knee'):.1f}",
            "knee peak, deg": f"{self.compute_mae('knee_peak_deg'):.1f}",
            "trunk lean, deg": f"{self.compute_mae('trunk_lean_deg'):.1f}",
        }

    def format_coverage(self) -> dict[str, str]:
        """Return one table column of each measure's mean absolute error and interval coverage."""
        return {
            name: f"{self.compute_mae(name):.2g}; {format_count(is_covered)}"
            for name, is_covered in sorted(self.interval_coverage.items())
        }


def analyze_rendered_walks(
    trials: Sequence[MocapTrial], *, as_video: bool
) -> Iterator[RenderedResult]:
    """Analyze each trial as noisy keypoints through every camera, or as video if `as_video`.

    Rendering and tracking video is slow, so each trial then uses every third camera.
    """
    rng = np.random.default_rng(0)
    for trial_index, original in enumerate(trials):
        is_healthy = original.label == "normal"
        trial = repeat_first_stride(original, WALK_DISTANCE_M) if is_healthy else original
        ground_truth = compute_ground_truth(trial)
        subject = Subject(100 * trial.height_m)
        for camera_index, (camera_name, camera) in enumerate(CAMERAS.items()):
            if as_video and (trial_index + camera_index) % 3:
                continue
            camera = replace(camera, direction=int(rng.choice((1, -1))))
            motion = simulate_treadmill(trial) if camera_name == "treadmill" else trial
            if as_video:
                tracks = track_people(render_frames(motion, camera), get_pose_network())
            else:
                tracks = (render_keypoints(motion, camera, rng),)
            near_side = Side.RIGHT if camera.direction > 0 else Side.LEFT
            analysis = analyze_or_none(tracks, subject)
            yield RenderedResult(camera_name, trial.label, ground_truth, analysis, near_side)
        if is_healthy and not as_video:
            analysis = analyze_or_none([render_keypoints(original, Camera(), rng)], subject)
            yield RenderedResult(
                "one stride", trial.label, compute_ground_truth(original), analysis, Side.RIGHT
            )
