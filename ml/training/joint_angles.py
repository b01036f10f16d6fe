"""One gait cycle as mutable joint angles, with the edits that pathology simulation is built of."""

from dataclasses import dataclass

import numpy as np

from ml.classifier.segment_angles import FAR, NEAR
from ml.core.arrays import FloatArray
from ml.segmentation.cycles import PHASE_COUNT
from ml.segmentation.kinematics import FLAT_FOOT_DEG, compute_knee_flexion

BOTH_LEGS = (NEAR, FAR)
_TOE_OFF_PHASE = 0.62


@dataclass
class JointAngles:
    """Angles in degrees, each as [phase, (near, far)], with flexion positive.

    In the methods, `leg` is `NEAR` or `FAR`, and a `scale` of 1 changes nothing.
    """

    trunk: FloatArray
    shoulder: FloatArray
    elbow: FloatArray
    hip: FloatArray
    knee: FloatArray
    sole: FloatArray
    """The angle between the sole and the floor."""

    @classmethod
    def from_segment_angles(cls, cycle_angles: FloatArray) -> JointAngles:
        trunk, upper_arm, forearm, thigh, _, foot = cycle_angles.copy().swapaxes(0, 1)
        return cls(
            trunk=trunk,
            shoulder=upper_arm,
            elbow=forearm - upper_arm,
            hip=thigh,
            knee=compute_knee_flexion(cycle_angles),
            sole=foot - FLAT_FOOT_DEG,
        )

    def to_segment_angles(self) -> FloatArray:
        arm = (self.shoulder, self.shoulder + self.elbow)
        leg = (self.hip, self.hip - self.knee, self.sole + FLAT_FOOT_DEG)
        return np.stack([self.trunk, *arm, *leg], axis=1)

    def shorten_step(self, leg: int, scale: float) -> None:
        """Scale the hip's range of motion by `scale`.

        A shorter step also has less foot roll, less knee flexion in loading response and a longer
        stance phase.
        """
        mean_hip_deg = self.hip[:, leg].mean()
        self.hip[:, leg] = mean_hip_deg + scale * (self.hip[:, leg] - mean_hip_deg)
        self.sole[:, leg] *= np.where(self.sole[:, leg] > 0, scale**1.5, scale**0.8)
        loading_response = compute_phase_window(0.15, 0.12, leg)
        self.stiffen_knee(leg, 1 - (1 - scale) * (0.35 + 0.65 * loading_response))
        self.delay_swing(leg, 0.12 * (1 - scale))

    def delay_swing(self, leg: int, cycle_fraction: float) -> None:
        """Delay toe-off by `cycle_fraction` of the cycle, without moving the initial contacts."""
        phases = np.arange(PHASE_COUNT) / PHASE_COUNT
        leg_phases = (phases + leg / 2) % 1
        toe_off_phase = _TOE_OFF_PHASE + cycle_fraction
        delays = np.interp(leg_phases, (0, toe_off_phase, 1), (0, cycle_fraction, 0))
        for joint in (self.hip, self.knee, self.sole):
            joint[:, leg] = np.interp(phases - delays, phases, joint[:, leg], period=1)

    def stiffen_knee(self, leg: int, scale: float | FloatArray) -> None:
        """Scale knee flexion above its minimum by `scale`, which may have one value per phase."""
        lost_flexion_deg = (1 - scale) * (self.knee[:, leg] - self.knee[:, leg].min())
        self.flex_knee(leg, -lost_flexion_deg)
        # In swing, the foot rotates with the shank.
        self.sole[:, leg] += lost_flexion_deg / 2 * compute_phase_window(0.72, 0.12, leg)

    def limit_knee_flexion(self, leg: int, peak_deg: float) -> None:
        """Stiffen the knee to a peak flexion of `peak_deg`, keeping at least 10% of its range."""
        scale = (peak_deg - self.knee[:, leg].min()) / np.ptp(self.knee[:, leg])
        self.stiffen_knee(leg, float(np.clip(scale, 0.1, 1)))

    def flex_knee(self, leg: int, flexion_deg: float | FloatArray) -> None:
        """Add `flexion_deg`, half at the thigh, so that the foot stays below the hip."""
        self.knee[:, leg] += flexion_deg
        self.hip[:, leg] += flexion_deg / 2

    def limit_contact_angle(self, leg: int, sole_deg: float) -> None:
        """Cap the sole angle at initial contact, and lower it through terminal swing to match.

        A `sole_deg` of 0 is a flat-foot contact, and a negative one a forefoot contact.
        """
        contact_deg = (self.sole[:, leg] * compute_phase_window(0, 0.06, leg)).max()
        self.sole[:, leg] -= max(0, contact_deg - sole_deg) * compute_phase_window(0.95, 0.11, leg)

    def scale_trunk_sway(self, scale: float) -> None:
        self.trunk = self.trunk.mean() + scale * (self.trunk - self.trunk.mean())

    def scale_arm_swing(self, scale: float, elbow_deg: float | None = None) -> None:
        """Scale the arm's range of motion, and set the mean elbow flexion to any `elbow_deg`."""
        mean_elbow_deg = self.elbow.mean() if elbow_deg is None else elbow_deg
        self.shoulder = self.shoulder.mean() + scale * (self.shoulder - self.shoulder.mean())
        self.elbow = mean_elbow_deg + scale * (self.elbow - self.elbow.mean())


def compute_phase_window(center: float, width: float, leg: int) -> FloatArray:
    """Return a periodic Gaussian window with a peak of 1.

    `center` and `width`, its standard deviation, are fractions of the gait cycle of `leg`.
    """
    offsets = (np.arange(PHASE_COUNT) / PHASE_COUNT + leg / 2 - center + 0.5) % 1 - 0.5
    return np.exp(-0.5 * (offsets / width) ** 2)
