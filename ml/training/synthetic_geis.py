"""Render GEIs like those of other tools from segment angles, on a randomized body model.

Real silhouettes exist only for healthy subjects, so a network trained on them would learn that
any real image is normal. Lengths are in statures unless a name ends in `_px`.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from ml.core.arrays import FloatArray
from ml.energy_images.alignment import align_energy_image
from ml.pose.skeleton import Joint
from ml.segmentation.cycles import PHASE_COUNT
from ml.segmentation.kinematics import (
    ARM,
    SEGMENT_LENGTHS_STATURES,
    Segment,
    compute_joint_positions,
    compute_segment_direction,
    impute_foot_angles,
)

_HEIGHT_PX = 120
_WIDTH_PX = 176
_SUBPIXEL_BITS = 3
_SKELETON_FRACTION = 0.15
# As [joint, side]: each joint's lateral distance from the body's midline.
_LATERAL_OFFSETS = np.outer([0.1, 0.125, 0.125, 0.045, 0.045, 0.04, 0.04, 0.05], (1, -1))
_SEGMENT_LENGTH_SDS = (0.06, 0.05, 0.05, 0.04, 0.04, 0.1)


class _Stroke(NamedTuple):
    """A thick line, with end points as [frame, (x, y)]."""

    starts: FloatArray
    ends: FloatArray
    width: float


def render_synthetic_gei(
    cycle_angles: FloatArray, rng: Generator, *, is_sagittal: bool = True
) -> FloatArray:
    """Render an aligned GEI of one cycle, in side view if `is_sagittal`, else in frontal view."""
    frame_count = rng.integers(9, 17)
    phases = (np.linspace(0, PHASE_COUNT, frame_count, endpoint=False) + rng.random()).astype(int)
    angles = _impute_arm_angles(impute_foot_angles(cycle_angles), rng)[phases]
    segment_lengths = SEGMENT_LENGTHS_STATURES * rng.normal(1, _SEGMENT_LENGTH_SDS)
    joints = compute_joint_positions(angles, segment_lengths)
    neck = joints[:, Joint.SHOULDER, 0]
    # In a stooped posture, the head may flex more than the trunk or less.
    head_flexion_deg = angles[:, Segment.TRUNK, 0] * rng.uniform(0.5, 1.8) + rng.normal(10, 7)
    head = neck + rng.uniform(0.1, 0.125) * compute_segment_direction(180 - head_flexion_deg)
    yaw_rad = np.radians(rng.normal(0, 14) if is_sagittal else rng.uniform(62, 118))
    lateral_offsets = _LATERAL_OFFSETS * np.sin(yaw_rad) * rng.uniform(0.85, 1.2)
    joints[..., 0] = joints[..., 0] * np.cos(yaw_rad) + lateral_offsets
    head[:, 0] *= np.cos(yaw_rad)
    is_skeleton = rng.random() < _SKELETON_FRACTION
    build_strokes = _build_skeleton_strokes if is_skeleton else _build_clothed_strokes
    strokes = build_strokes(joints, head, rng)

    tops = head[:, 1] + 0.06
    bottoms = joints[..., 1].min(axis=(1, 2)) - 0.015
    scales = 0.96 * _HEIGHT_PX / (tops - bottoms)
    x_stretch = rng.uniform(0.9, 1.1) if rng.random() < 0.7 else rng.uniform(1, 1.55)
    origins = np.column_stack([_sample_frame_centers(joints, rng), tops])

    def to_fixed_point_pixels(points: FloatArray) -> list[list[int]]:
        pixels = (points - origins) * scales[:, None] * (x_stretch, -1) + (_WIDTH_PX / 2, 2)
        return list((pixels * 2**_SUBPIXEL_BITS).astype(int).tolist())

    frames = np.zeros((len(phases), _HEIGHT_PX, _WIDTH_PX), np.uint8)
    for stroke in strokes:
        thickness_px = max(1, round(stroke.width * float(scales.mean()) * x_stretch**0.7))
        starts = to_fixed_point_pixels(stroke.starts)
        ends = to_fixed_point_pixels(stroke.ends)
        for frame, start, end in zip(frames, starts, ends, strict=True):
            cv2.line(frame, start, end, (1,), thickness_px, cv2.LINE_8, _SUBPIXEL_BITS)
    energy = frames.sum(axis=0, dtype=np.uint8).astype(np.float32)
    return align_energy_image(np.asarray(cv2.GaussianBlur(energy, (0, 0), rng.uniform(0.3, 1.3))))


def render_outlier_image(cycle_angles: FloatArray, rng: Generator) -> FloatArray:
    """Render an image that shows no usable gait: inverted, truncated, blurred or frontal."""
    variant = int(rng.integers(7))
    image = render_synthetic_gei(cycle_angles, rng, is_sagittal=variant < 4)
    removed_row_count = int(rng.uniform(0.35, 0.55) * len(image))
    match variant:
        case 0:
            return align_energy_image(image[::-1])
        case 1:
            return align_energy_image(image[removed_row_count:])
        case 2:
            return align_energy_image(image[:-removed_row_count])
        case 3:
            blurred = cv2.GaussianBlur(image, (0, 0), rng.uniform(10, 16))
            return align_energy_image(np.asarray(blurred))
        case _:
            return image


def _impute_arm_angles(angles: FloatArray, rng: Generator) -> FloatArray:
    """Fill in, in place, a missing near arm and the far arm, and return `angles`."""
    hanging_arm_deg = np.array([0, 20])[:, None]
    angles[:, ARM] = np.where(np.isnan(angles[:, ARM]), hanging_arm_deg, angles[:, ARM])
    angles[:, ARM, 1] = np.roll(angles[:, ARM, 0], PHASE_COUNT // 2, axis=0)
    if rng.random() < 0.3:
        swing_deg = np.outer(angles[:, Segment.THIGH, 0] - 5, (0.5, 0.9))
        angles[:, ARM, 1] = hanging_arm_deg.T + swing_deg
    return angles


def _sample_frame_centers(joints: FloatArray, rng: Generator) -> FloatArray:
    """Return the x coordinate to center each frame on.

    Most tools center a silhouette on its upper body, and some on its bounding box or on a toe.
    """
    joint_xs = joints[..., 0].reshape(len(joints), -1)
    upper_body_xs = joints[:, Joint.SHOULDER, :, 0].mean(axis=1) / 2
    box_xs = np.average([joint_xs.max(axis=1), joint_xs.min(axis=1)], 0, rng.dirichlet((1, 1)))
    box_weight = rng.uniform(0, 1.2) * (rng.random() < 0.4)
    jitter = rng.normal(0, 0.004 + 0.02 * box_weight * rng.random(), len(joints))
    return np.asarray(upper_body_xs + box_weight * (box_xs - upper_body_xs) + jitter)


def _build_skeleton_strokes(joints: FloatArray, head: FloatArray, rng: Generator) -> list[_Stroke]:
    width = rng.uniform(0.01, 0.04)
    pelvis = joints[:, Joint.HIP].mean(axis=1)
    neck = joints[:, Joint.SHOULDER].mean(axis=1)
    return [
        _Stroke(pelvis, neck, width),
        _Stroke(neck, head, width),
        _Stroke(head, head - (rng.uniform(0, 0.06), 0), width),
        *_build_limb_strokes(joints, (width,) * 5),
    ]


def _build_clothed_strokes(joints: FloatArray, head: FloatArray, rng: Generator) -> list[_Stroke]:
    body_scale = rng.uniform(0.8, 1.5)
    leg_scale = rng.uniform(0.85, 1.4)
    pelvis = joints[:, Joint.HIP].mean(axis=1)
    neck = joints[:, Joint.SHOULDER].mean(axis=1)
    waist = (pelvis + neck) / 2 + (rng.normal(0, 0.012), 0)
    chest = neck + 0.18 * (pelvis - neck) + (rng.normal(0, 0.012), 0)
    widths = (0.055 * body_scale, 0.04 * body_scale, 0.085 * leg_scale, 0.06 * leg_scale, 0.035)
    strokes = [
        _Stroke(pelvis, waist, 0.125 * body_scale * rng.uniform(0.9, 1.15)),
        _Stroke(waist, chest, 0.13 * body_scale * rng.uniform(0.9, 1.1)),
        _Stroke(neck, head, rng.triangular(0.05, 0.065, 0.13)),
        _Stroke(head, head - (0, 0.012), rng.triangular(0.09, 0.11, 0.17)),
        *_build_limb_strokes(joints, widths),
    ]
    # The patella and the trouser leg protrude in front of the knee joint.
    patella_offset = (rng.uniform(0, 0.025), 0)
    for side in (0, 1):
        shoulder, _, _, hip, knee, ankle, _, toe = joints[:, :, side].swapaxes(0, 1)
        mid_thigh = (hip + knee) / 2
        strokes += [
            _Stroke(hip, 0.6 * shoulder + 0.3 * chest, 0.1 * body_scale),
            _Stroke(hip, mid_thigh, 0.105 * body_scale),
            _Stroke(mid_thigh, knee + patella_offset, 0.075 * leg_scale),
            _Stroke(ankle, toe, 0.035),
        ]
    if rng.random() < 0.2:
        # A coat or skirt occludes the legs down to its hem.
        hems = joints[:, Joint.KNEE] * rng.uniform(0.3, 1.2)
        for hem in (*hems.swapaxes(0, 1), hems.mean(axis=1)):
            strokes.append(_Stroke(chest, hem, 0.13 * body_scale))
    if rng.random() < 0.15:
        bag = pelvis + rng.random() * (chest - pelvis) + (rng.uniform(-0.13, 0.06), 0)
        strokes.append(_Stroke(bag, bag - (0, rng.uniform(0, 0.12)), rng.uniform(0.08, 0.15)))
    if rng.random() < 0.2:
        shadow = joints[:, Joint.TOE].copy()
        shadow[..., 1] = joints[..., 1].min(axis=(1, 2))[:, None]
        strokes.append(_Stroke(shadow[:, 0], shadow[:, 1], rng.uniform(0.01, 0.04)))
    return strokes


def _build_limb_strokes(joints: FloatArray, widths: tuple[float, ...]) -> list[_Stroke]:
    """Return both sides' upper arms, forearms, thighs, shanks and feet, of the five `widths`."""
    proximal_joints = (Joint.SHOULDER, Joint.ELBOW, Joint.HIP, Joint.KNEE, Joint.HEEL)
    points = joints.copy()
    # Extend each forearm to include the hand.
    points[:, Joint.WRIST] += 0.4 * (joints[:, Joint.WRIST] - joints[:, Joint.ELBOW])
    return [
        _Stroke(points[:, joint, side], points[:, joint + 1, side], width)
        for joint, width in zip(proximal_joints, widths, strict=True)
        for side in (0, 1)
    ]
