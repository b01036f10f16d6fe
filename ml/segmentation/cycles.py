"""Segment a pass into gait cycles, each from one initial contact to the same foot's next."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ml.core.arrays import FloatArray
from ml.pose.skeleton import Joint, Side
from ml.segmentation.events import EventKind, GaitEvent
from ml.segmentation.laterality import correct_left_right_swaps
from ml.segmentation.passes import WalkingPass
from ml.segmentation.perspective import SagittalView, compute_step_distances, correct_perspective
from ml.segmentation.signals import remove_spikes, resample
from ml.segmentation.steps import Step, find_steps, measure_step_lengths, select_typical_steps
from ml.segmentation.tracking_quality import TrackingQuality, TrackingQualityEstimator

PHASE_COUNT = 50
# Hip travel minus stride length, as a fraction of the stride length. At the first value the camera
# has certainly drifted with the person; at the second there is no sign of drift.
_CAMERA_DRIFT_RANGE = np.array([-0.08, -0.03])
# In a longer stride the feet do not overlap in the image, so its measured length is reliable.
_MAX_OVERLAPPING_STRIDE_STATURES = 0.4


@dataclass(frozen=True)
class GaitCycle:
    """One stride of one foot, with its keypoints normalized in time."""

    walk_pass: WalkingPass
    """The pass that contains this cycle, corrected for left-right swaps and perspective."""
    steps: tuple[Step, Step]
    """The contralateral step, then the ipsilateral step."""
    points: FloatArray
    """As `WalkingPass.points`, resampled at `PHASE_COUNT` evenly spaced phases of the cycle."""
    heading_rad: float
    """The mean absolute angle between the walking direction and the image plane."""
    camera_moved: bool
    """Whether the camera moved, or a treadmill belt. Distances then come from the feet alone."""
    quality: TrackingQuality

    @property
    def side(self) -> Side:
        return self.steps[1].side

    @property
    def is_near_side(self) -> bool:
        """Whether this cycle is of the leg nearer to the camera."""
        return self.side is self.walk_pass.near_side

    @property
    def start_s(self) -> float:
        return self.steps[0].start_s

    @property
    def end_s(self) -> float:
        return self.steps[1].end_s

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s

    @property
    def length_statures(self) -> float:
        """The stride length."""
        return self.steps[0].length_statures + self.steps[1].length_statures

    @property
    def has_heels(self) -> bool:
        """Whether the heel keypoints are distinct from the ankle keypoints."""
        heel_offsets = self.points[:, Joint.HEEL] - self.points[:, Joint.ANKLE]
        return bool(np.median(np.linalg.norm(heel_offsets, axis=-1)) > 0.01)

    @property
    def is_near_arm_visible(self) -> bool:
        """Whether the arm nearer to the camera is visible in over 80% of the cycle's frames."""
        frames = slice(*np.searchsorted(self.walk_pass.times_s, (self.start_s, self.end_s)))
        arm_points = self.walk_pass.points[frames, : Joint.HIP, self.walk_pass.near_side.column]
        is_visible = np.isfinite(arm_points).all(axis=(1, 2))
        return bool(is_visible.sum() > 0.8 * is_visible.size)

    def get_phase_index(self, time_s: float) -> int:
        """Return the index into `points` that is nearest to `time_s`."""
        phase = PHASE_COUNT * (time_s - self.start_s) / self.duration_s
        return int(np.clip(phase + 0.5, 0, PHASE_COUNT - 1))


def find_cycles(walk_pass: WalkingPass, bouts: list[list[GaitEvent]]) -> list[GaitCycle]:
    """Return every cycle whose five events are in `bouts`. Consecutive cycles share a step."""
    steps = find_steps(bouts)
    if len(steps) < 2:
        return []
    contacts = [
        (event.side, event.time_s)
        for bout in bouts
        for event in bout
        if event.kind is EventKind.HEEL_STRIKE
    ]
    times_s = walk_pass.times_s
    relabeled_points = correct_left_right_swaps(times_s, walk_pass.points, contacts)
    relabeled_pass = replace(walk_pass, points=relabeled_points)
    steps = measure_step_lengths(relabeled_pass, steps)
    estimator = TrackingQualityEstimator(relabeled_pass)

    calibration_steps = _select_calibration_steps(steps, estimator)
    calibration_end_times_s = {step.end_s for step in calibration_steps}
    view = correct_perspective(relabeled_pass, calibration_steps)
    steps = measure_step_lengths(view.walk_pass, steps)
    correction = _estimate_step_length_correction(
        view, [step for step in steps if step.end_s in calibration_end_times_s]
    )
    steps = [replace(step, length_statures=step.length_statures + correction) for step in steps]

    points = remove_spikes(times_s, view.walk_pass.points)

    def build_cycle(first: Step, second: Step) -> GaitCycle:
        frames = walk_pass.get_frame_slice(first.start_s, second.end_s)
        phase_times_s = np.linspace(first.start_s, second.end_s, PHASE_COUNT, endpoint=False)
        return GaitCycle(
            view.walk_pass,
            (first, second),
            resample(times_s[frames], points[frames], phase_times_s),
            heading_rad=float(abs(view.headings_rad[frames]).mean()),
            camera_moved=view.distances_statures is None,
            quality=estimator.estimate_quality(first.start_s, second.end_s),
        )

    return [
        build_cycle(first, second)
        for first, second in pairwise(steps)
        if first.end_s == second.start_s
    ]


def _select_calibration_steps(steps: list[Step], estimator: TrackingQualityEstimator) -> list[Step]:
    """Return the typical, reliably tracked `steps`, relaxing the criteria until two remain."""
    reliable_steps = [
        step for step in steps if estimator.estimate_quality(step.start_s, step.end_s).is_reliable
    ]
    typical_steps = sorted(
        select_typical_steps(steps).intersection(reliable_steps), key=lambda step: step.end_s
    )
    return next(subset for subset in (typical_steps, reliable_steps, steps) if len(subset) > 1)


def _estimate_step_length_correction(view: SagittalView, steps: list[Step]) -> float:
    """Return the length, in statures, to add to each step so that strides match the hips' travel.

    With a fixed camera the travel is more reliable than the foot positions, which overlap in a
    shuffling gait. Return 0 if the camera moved.
    """
    if (distances := compute_step_distances(view, steps)) is None:
        return 0
    # Compare whole strides, since the hips do not advance by each step's own length.
    strides = [
        (first.length_statures + second.length_statures, sum(distance_pair))
        for (first, second), distance_pair in zip(pairwise(steps), pairwise(distances), strict=True)
        if first.side is not second.side
    ]
    if not strides:
        return 0
    stride_length = np.median([length for length, _ in strides])
    residual = np.median([distance - length for length, distance in strides])
    max_residual = max(
        -stride_length * _CAMERA_DRIFT_RANGE[0], _MAX_OVERLAPPING_STRIDE_STATURES - stride_length
    )
    residual = min(residual, max_residual)
    # A negative residual may only mean that the camera drifted with the person, so fade it out.
    weight = np.interp(residual, stride_length * _CAMERA_DRIFT_RANGE, (0, 1))
    return float(weight * residual / 2)
