"""A parametric gait model, with its ground-truth events and measures."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from ml.core.arrays import FloatArray
from ml.pose.skeleton import Joint, Side
from ml.segmentation.events import EventKind, GaitEvent
from ml.segmentation.kinematics import FLAT_FOOT_DEG, compute_joint_positions

# Mean healthy curves of Fukuchi et al. 2018, at every 5% of the cycle.
# The thigh's angle is measured to the vertical.
_THIGH_DEG = (20, 18, 16, 11, 5, 0, -5, -10, -13, -17, -19, -19, -14, -5, 5, 13, 18, 21, 20, 19)
_KNEE_DEG = (2, 8, 13, 12, 10, 7, 4, 2, 1, 3, 8, 17, 34, 51, 60, 59, 49, 32, 11, -2)
_ANKLE_DEG = (0, -5, -1, 3, 5, 7, 8, 10, 12, 12, 10, 3, -11, -12, -5, 1, 5, 5, 2, 0)
_TOE_OFF_PHASE = 0.62
_SAMPLES_PER_STRIDE = 400


@dataclass(frozen=True)
class SyntheticGait:
    height_m: float = 1.7
    cadence_spm: float = 108
    stride_scale: float = 1.0
    """Scales the legs' range of motion: below 1 for short steps."""
    trunk_lean_deg: float = 0
    """Also flexes the knees and elbows and reduces arm swing, as in a stooped gait."""

    @property
    def stride_s(self) -> float:
        return 120 / self.cadence_spm

    @property
    def speed_mps(self) -> float:
        return float(self._compute_progression_m()[-1] / self.stride_s)

    @property
    def step_length_m(self) -> float:
        return self.speed_mps * self.stride_s / 2

    @property
    def knee_peak_deg(self) -> float:
        return float(self._compute_knee_deg(np.linspace(0, 1, _SAMPLES_PER_STRIDE)).max())

    def get_events(self, duration_s: float) -> list[GaitEvent]:
        """Return the events of the first `duration_s` seconds. The left heel strikes at time 0."""
        return [
            GaitEvent(kind, side, time_s)
            for stride in range(-1, int(duration_s / self.stride_s) + 1)
            for side in Side
            for kind, phase in ((EventKind.HEEL_STRIKE, 0), (EventKind.TOE_OFF, _TOE_OFF_PHASE))
            if 0 <= (time_s := (stride + side.column / 2 + phase) * self.stride_s) < duration_s
        ]

    def compute_points(self, times_s: FloatArray) -> FloatArray:
        """Return [time, joint, side, (forward, up)] in meters from the ground at the start."""
        strides = times_s / self.stride_s
        points = self._compute_hip_relative_points(strides)
        progression_m = self._compute_progression_m()
        phases = np.linspace(0, 1, _SAMPLES_PER_STRIDE + 1)
        partial_stride_m = np.interp(strides % 1, phases, progression_m)
        points[..., 0] += (strides // 1 * progression_m[-1] + partial_stride_m)[:, None, None]
        points[..., 1] -= points[..., 1].min(axis=(1, 2), keepdims=True)
        return points

    def _compute_progression_m(self) -> FloatArray:
        """Return the hips' cumulative displacement over one stride, if the stance foot is fixed."""
        stance_phases = np.linspace(0.05, 0.55, _SAMPLES_PER_STRIDE // 2 + 1)
        stance_leg = self._compute_hip_relative_points(stance_phases)[:, :, 0]
        is_on_heel = stance_leg[:-1, Joint.HEEL, 1] < stance_leg[:-1, Joint.TOE, 1]
        deltas_m = np.diff(stance_leg[..., 0], axis=0)
        step_deltas_m = -np.where(is_on_heel, deltas_m[:, Joint.HEEL], deltas_m[:, Joint.TOE])
        stride_deltas_m = np.roll(np.tile(step_deltas_m, 2), _SAMPLES_PER_STRIDE // 20)
        return np.concatenate([[0], np.cumsum(stride_deltas_m)])

    def _compute_knee_deg(self, phases: FloatArray) -> FloatArray:
        healthy_deg = _interpolate_curve(_KNEE_DEG, phases)
        return healthy_deg * (1 + 2 * self.stride_scale) / 3 + self.trunk_lean_deg / 2

    def _compute_hip_relative_points(self, strides: FloatArray) -> FloatArray:
        """Return the joints relative to the hips, in meters, after each number of `strides`."""
        phases = strides[:, None] + np.array([0, 0.5])
        healthy_thigh = _interpolate_curve(_THIGH_DEG, phases) + 3
        thigh = 6 + (healthy_thigh - 6) * self.stride_scale + self.trunk_lean_deg / 3
        shank = thigh - self._compute_knee_deg(phases)
        ankle = _interpolate_curve(_ANKLE_DEG, phases) * self.stride_scale
        sole = shank + ankle + self.trunk_lean_deg / 6 - 2
        upper_arm = -0.7 * (healthy_thigh - 2) / (1 + self.trunk_lean_deg / 4)
        forearm = 1.3 * upper_arm + 18 + 2.2 * self.trunk_lean_deg

        trunk = np.full_like(thigh, self.trunk_lean_deg)
        angles = [trunk, upper_arm, forearm, thigh, shank, sole + FLAT_FOOT_DEG]
        return compute_joint_positions(np.stack(angles, axis=1)) * self.height_m


def _interpolate_curve(curve_deg: tuple[int, ...], phases: FloatArray) -> FloatArray:
    """Evaluate a periodic cubic spline through `curve_deg` at `phases`, which are in strides."""
    knots = np.linspace(0, 1, len(curve_deg) + 1)
    return np.asarray(CubicSpline(knots, [*curve_deg, curve_deg[0]], bc_type="periodic")(phases))
