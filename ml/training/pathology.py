"""Simulate a gait type on a healthy cycle. docs/training.md gives each pattern's sources.

Only the sagittal plane is modeled, so scissoring and circumduction themselves are not.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ml.classifier.segment_angles import FAR, NEAR
from ml.core.arrays import FloatArray
from ml.training.joint_angles import BOTH_LEGS, JointAngles, compute_phase_window


class _ParameterSampler:
    """Draws the random parameters of one simulated cycle."""

    def __init__(self, rng: Generator, severity: float) -> None:
        self._rng = rng
        self._severity = severity

    def draw_by_severity(self, mild: float, severe: float) -> float:
        """Interpolate from `mild` to `severe`, 60% by severity and 40% at random.

        Patients of equal severity do not show each sign to the same degree.
        """
        return mild + (severe - mild) * (0.6 * self._severity + 0.4 * self._rng.random())

    def draw_uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self._rng.random()

    def draw_bool(self, probability: float) -> bool:
        return self._rng.random() < probability

    def draw_leg(self) -> int:
        return NEAR if self.draw_bool(0.5) else FAR


def simulate_pathology(
    cycle_angles: FloatArray, label: str, severity: float, rng: Generator
) -> FloatArray:
    """Return one healthy cycle's segment angles, changed into the gait type `label`.

    `severity` ranges from 0, the mildest case that a side view can show, to 1. The label "normal"
    gives slow healthy walking.
    """
    joints = JointAngles.from_segment_angles(cycle_angles)
    _SIMULATORS[label](joints, _ParameterSampler(rng, severity))
    return np.asarray(joints.to_segment_angles())


def _simulate_slow_gait(joints: JointAngles, sampler: _ParameterSampler) -> None:
    """Shorten both steps: at 55% of preferred speed, healthy step length is 72% (BMClab)."""
    step_scale = sampler.draw_by_severity(1, 0.66)
    for leg in BOTH_LEGS:
        joints.shorten_step(leg, step_scale)
    joints.scale_arm_swing(step_scale * sampler.draw_uniform(0.7, 1.1))


def _simulate_scissor_gait(joints: JointAngles, sampler: _ParameterSampler) -> None:
    """Simulate spastic diplegia: true equinus, jump gait or crouch (Rodda et al. 2004)."""
    crouch_fraction = sampler.draw_uniform(0, 1)
    step_scale = sampler.draw_by_severity(0.95, 0.45)
    knee_scale = sampler.draw_by_severity(0.85, 0.35)
    crouch_deg = crouch_fraction * sampler.draw_by_severity(22, 48)
    equinus_deg = (1 - crouch_fraction) * sampler.draw_by_severity(14, 40)
    jump_deg = (1 - crouch_fraction) * sampler.draw_uniform(5, 30)
    for leg in BOTH_LEGS:
        involvement = sampler.draw_uniform(0.8, 1.15)
        joints.shorten_step(leg, step_scale)
        joints.stiffen_knee(leg, min(1, knee_scale / involvement))
        flexion_deg = crouch_deg + jump_deg * compute_phase_window(0.02, 0.13, leg)
        joints.flex_knee(leg, involvement * flexion_deg)
        joints.limit_contact_angle(leg, sampler.draw_uniform(-5, 5))
        joints.sole[:, leg] -= involvement * equinus_deg
    joints.trunk += sampler.draw_uniform(0, 22)
    joints.scale_arm_swing(sampler.draw_uniform(0.3, 1.3), sampler.draw_uniform(15, 90))


def _simulate_spastic_gait(joints: JointAngles, sampler: _ParameterSampler) -> None:
    """Simulate hemiplegia: equinus, stiff knee and hip (Winters et al. 1987, groups III and IV)."""
    affected_leg = sampler.draw_leg()
    unaffected_leg = 1 - affected_leg
    step_scale = sampler.draw_by_severity(0.95, 0.5)
    joints.shorten_step(affected_leg, step_scale * sampler.draw_by_severity(0.95, 0.7))
    joints.shorten_step(unaffected_leg, step_scale)
    joints.limit_knee_flexion(affected_leg, sampler.draw_by_severity(44, 10))
    joints.delay_swing(unaffected_leg, sampler.draw_by_severity(0, 0.1))
    # The knee may hyperextend or buckle under load, but is rarely straight at initial contact.
    offset_deg = sampler.draw_uniform(-8, 16)
    contact_deg = sampler.draw_uniform(0, 14) * compute_phase_window(0.98, 0.1, affected_leg)
    joints.flex_knee(affected_leg, offset_deg + contact_deg)
    # The unaffected leg stays slightly flexed through its longer stance phase.
    joints.flex_knee(unaffected_leg, sampler.draw_uniform(0, 16))
    joints.limit_contact_angle(affected_leg, sampler.draw_by_severity(7, -16))
    joints.sole[:, affected_leg] -= sampler.draw_uniform(0, 6)
    joints.trunk += sampler.draw_uniform(-2, 12)
    if affected_leg == NEAR:
        is_elbow_flexed = sampler.draw_bool(0.75)
        swing_scale = sampler.draw_uniform(0, 0.3)
        elbow_deg = sampler.draw_uniform(45, 125) if is_elbow_flexed else None
        joints.scale_arm_swing(swing_scale, elbow_deg)
    else:
        joints.scale_arm_swing(sampler.draw_uniform(0.4, 1.3))


def _simulate_steppage_gait(joints: JointAngles, sampler: _ParameterSampler) -> None:
    """Simulate unilateral or bilateral foot drop, compensated by hip and knee flexion in swing."""
    is_bilateral = sampler.draw_bool(0.3)
    affected_legs = BOTH_LEGS if is_bilateral else (sampler.draw_leg(),)
    step_scale = sampler.draw_uniform(0.65, 1)
    for leg in BOTH_LEGS:
        leg_scale = 1 if leg in affected_legs else sampler.draw_uniform(0.8, 1)
        joints.shorten_step(leg, step_scale * leg_scale)
    # A bilateral case has no asymmetry, so it needs a higher lift to be visible.
    peak_lift_deg = sampler.draw_by_severity(14 if is_bilateral else 7, 52)
    for leg in affected_legs:
        # A high step takes longer, which prolongs the contralateral stance phase.
        joints.delay_swing(1 - leg, sampler.draw_uniform(0, 0.08))
        lift_phase = sampler.draw_uniform(0.78, 0.92)
        lift_width = sampler.draw_uniform(0.09, 0.14)
        lift_deg = peak_lift_deg * compute_phase_window(lift_phase, lift_width, leg)
        joints.flex_knee(leg, sampler.draw_uniform(0, 14) * compute_phase_window(0.02, 0.08, leg))
        joints.hip[:, leg] += lift_deg
        joints.knee[:, leg] += lift_deg * sampler.draw_uniform(0.7, 1.4)
        joints.limit_contact_angle(leg, sampler.draw_by_severity(5, -25))
        joints.sole[:, leg] -= lift_deg * sampler.draw_uniform(0, 0.5)
    joints.trunk += sampler.draw_uniform(-3, 6)
    joints.scale_arm_swing(sampler.draw_uniform(0.2, 1.1))


def _simulate_propulsive_gait(joints: JointAngles, sampler: _ParameterSampler) -> None:
    """Simulate short flat steps, little arm swing and a stoop (Albuquerque et al. 2021)."""
    stoop_fraction = sampler.draw_uniform(0, 1)
    step_scale = sampler.draw_by_severity(0.55 + 0.2 * stoop_fraction, 0.15)
    knee_flexion_deg = stoop_fraction * sampler.draw_uniform(4, 28)
    for leg in BOTH_LEGS:
        joints.shorten_step(leg, step_scale)
        joints.flex_knee(leg, knee_flexion_deg)
        joints.limit_contact_angle(leg, sampler.draw_by_severity(10, 0))
    joints.scale_trunk_sway(sampler.draw_uniform(0.4, 1))
    joints.trunk += stoop_fraction * sampler.draw_uniform(12, 42)
    swing_scale = sampler.draw_uniform(0, 0.25)
    joints.scale_arm_swing(swing_scale, 20 + stoop_fraction * sampler.draw_uniform(0, 90))


def _simulate_other_gait(joints: JointAngles, sampler: _ParameterSampler) -> None:
    """Simulate a musculoskeletal limp, which preserves the heel strike and a hanging arm."""
    affected_leg = sampler.draw_leg()
    step_scale = sampler.draw_uniform(0.55, 0.9)
    for leg in BOTH_LEGS:
        joints.shorten_step(leg, step_scale)
    if sampler.draw_bool(0.3):
        _simulate_bilateral_knee_pain(joints, sampler)
    else:
        _simulate_unilateral_limp(joints, sampler, affected_leg)


def _simulate_bilateral_knee_pain(joints: JointAngles, sampler: _ParameterSampler) -> None:
    """Reduce flexion in both knees, and add the trunk sway that unloads them."""
    joints.scale_arm_swing(sampler.draw_uniform(0.4, 1.2))
    step_scale = sampler.draw_by_severity(0.9, 0.55)
    for leg in BOTH_LEGS:
        joints.shorten_step(leg, step_scale)
        joints.stiffen_knee(leg, sampler.draw_by_severity(0.85, 0.45))
        joints.flex_knee(leg, sampler.draw_uniform(0, 10))
    joints.scale_trunk_sway(sampler.draw_uniform(1, 2))


def _simulate_unilateral_limp(joints: JointAngles, sampler: _ParameterSampler, leg: int) -> None:
    """Simulate a stiff knee, an antalgic gait or a lurch on `leg`."""
    joints.scale_arm_swing(sampler.draw_uniform(0, 1.3))
    if sampler.draw_bool(0.4):
        joints.limit_knee_flexion(leg, sampler.draw_by_severity(32, 5))
    elif sampler.draw_bool(0.6):
        # Antalgic gait: the painful leg trails or leads, so one step is much shorter.
        trailing_deg = sampler.draw_by_severity(5, 13) * (1 if sampler.draw_bool(0.5) else -1)
        joints.hip[:, leg] -= trailing_deg
        joints.hip[:, 1 - leg] += trailing_deg / 2
        joints.stiffen_knee(leg, sampler.draw_uniform(0.3, 0.9))
        joints.trunk += sampler.draw_uniform(0, 12) * compute_phase_window(0.3, 0.2, leg)[:, None]
    else:
        # Lurch: hip weakness makes the trunk lean backward over the stance leg.
        lean_deg = sampler.draw_by_severity(12, 30)
        lean_phase = sampler.draw_uniform(0.05, 0.4)
        joints.trunk -= lean_deg * compute_phase_window(lean_phase, 0.16, leg)[:, None]
        joints.stiffen_knee(leg, sampler.draw_uniform(0.5, 1))


_SIMULATORS: dict[str, Callable[[JointAngles, _ParameterSampler], None]] = {
    "normal": _simulate_slow_gait,
    "scissor": _simulate_scissor_gait,
    "spastic": _simulate_spastic_gait,
    "steppage": _simulate_steppage_gait,
    "propulsive": _simulate_propulsive_gait,
    "other": _simulate_other_gait,
}
