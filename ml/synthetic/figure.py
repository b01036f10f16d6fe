"""Draw the walker as shaded capsules, with the face, hair and shoes that a pose network needs."""

from dataclasses import dataclass

import cv2
import numpy as np

from ml.core.arrays import FloatArray, UInt8Array
from ml.pose.skeleton import Joint, Side

Color = tuple[int, int, int]

_SKIN_RGB = (224, 172, 140)
_HAIR_RGB = (66, 46, 34)
_SHOE_RGB = (58, 46, 42)
_SHIRT_RGB = (196, 84, 66)
_TROUSERS_RGB = (66, 92, 140)
_FAR_SIDE_BRIGHTNESS = 0.72
_SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class _CapsulePainter:
    canvas: UInt8Array
    stature_px: float

    def draw(
        self,
        start: FloatArray,
        end: FloatArray,
        radii: tuple[float, float],
        color: Color,
        brightness: float = 1,
    ) -> None:
        """Draw a capsule from `start` to `end`, whose `radii` are in statures.

        Successively narrower and brighter layers shade it as a rounded surface.
        """
        angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        circle = np.column_stack([np.cos(angles), np.sin(angles)]) * self.stature_px
        for width, shade in ((1, 0.7), (0.88, 0.82), (0.7, 0.92), (0.45, 1)):
            caps = np.vstack([start + circle * radii[0] * width, end + circle * radii[1] * width])
            hull = cv2.convexHull((caps * 2**_SUBPIXEL_BITS).astype(np.int32))
            layer_color = [channel * shade * brightness for channel in color]
            cv2.fillConvexPoly(self.canvas, hull, layer_color, cv2.LINE_AA, _SUBPIXEL_BITS)


def draw_figure(canvas: UInt8Array, joints: FloatArray, stature_px: float, direction: int) -> None:
    """Draw `joints`, [joint, side, (x, y)] in pixels, facing right if `direction` is 1."""
    painter = _CapsulePainter(canvas, stature_px)
    near_side = Side.RIGHT if direction > 0 else Side.LEFT
    near_joints = joints[:, near_side.column]
    far_joints = joints[:, near_side.opposite.column]
    _draw_arm(painter, far_joints, _FAR_SIDE_BRIGHTNESS)
    _draw_leg(painter, far_joints, _FAR_SIDE_BRIGHTNESS)
    _draw_leg(painter, near_joints, 1)
    midpoints = joints.mean(axis=1)
    _draw_trunk_and_head(painter, midpoints[Joint.HIP], midpoints[Joint.SHOULDER], direction)
    _draw_arm(painter, near_joints, 1.08)


def _draw_leg(painter: _CapsulePainter, joints: FloatArray, brightness: float) -> None:
    hip, knee, ankle, heel, toe = joints[Joint.HIP :]
    painter.draw(ankle, (heel + toe) / 2, (0.022, 0.014), _SHOE_RGB, brightness)
    painter.draw(heel, toe, (0.015, 0.011), _SHOE_RGB, brightness)
    painter.draw(knee, ankle + 0.06 * (knee - ankle), (0.033, 0.022), _TROUSERS_RGB, brightness)
    painter.draw(hip, knee, (0.054, 0.034), _TROUSERS_RGB, brightness)


def _draw_arm(painter: _CapsulePainter, joints: FloatArray, brightness: float) -> None:
    shoulder, elbow, wrist = joints[: Joint.HIP]
    painter.draw(wrist, wrist + 0.45 * (wrist - elbow), (0.017, 0.014), _SKIN_RGB, brightness)
    painter.draw(elbow, wrist, (0.023, 0.014), _SKIN_RGB, brightness)
    painter.draw(shoulder, elbow, (0.027, 0.022), _SKIN_RGB, brightness)
    painter.draw(shoulder, (shoulder + elbow) / 2, (0.034, 0.029), _SHIRT_RGB, brightness)


def _draw_trunk_and_head(
    painter: _CapsulePainter, hip: FloatArray, shoulder: FloatArray, direction: int
) -> None:
    up_axis = (shoulder - hip) / np.linalg.norm(shoulder - hip) * painter.stature_px
    forward_axis = np.array([-up_axis[1], up_axis[0]]) * direction

    def to_px(forward: float, up: float) -> FloatArray:
        """Convert an offset from the shoulder, in statures along the trunk's axes, to pixels."""
        return np.asarray(shoulder + forward * forward_axis + up * up_axis)

    painter.draw(to_px(0, 0), to_px(0.01, 0.09), (0.028, 0.026), _SKIN_RGB)  # Neck
    painter.draw(to_px(0.004, -0.22), to_px(0.004, -0.03), (0.062, 0.064), _SHIRT_RGB)  # Trunk
    painter.draw(to_px(0.006, 0.132), to_px(0, 0.118), (0.054, 0.05), _HAIR_RGB)  # Back of the head
    painter.draw(to_px(0.03, 0.122), to_px(0.04, 0.078), (0.04, 0.027), _SKIN_RGB)  # Face
    painter.draw(to_px(0.064, 0.116), to_px(0.074, 0.1), (0.005, 0.007), _SKIN_RGB)  # Nose
    painter.draw(to_px(0.052, 0.158), to_px(-0.005, 0.148), (0.014, 0.03), _HAIR_RGB)  # Hairline
    painter.draw(to_px(0.004, 0.115), to_px(0.006, 0.104), (0.009, 0.007), _SKIN_RGB)  # Ear
    painter.draw(to_px(0.052, 0.12), to_px(0.056, 0.12), (0.004, 0.004), _HAIR_RGB)  # Eye
    painter.draw(to_px(0.048, 0.131), to_px(0.063, 0.131), (0.002, 0.002), _HAIR_RGB)  # Eyebrow
    painter.draw(to_px(0.055, 0.08), to_px(0.067, 0.081), (0.002, 0.003), _SHIRT_RGB)  # Mouth
