"""Render video frames of the synthetic walker."""

from collections.abc import Iterator

import cv2
import numpy as np

from ml.core.arrays import FloatArray, UInt8Array
from ml.synthetic.camera import Camera
from ml.synthetic.figure import draw_figure
from ml.synthetic.motion import SyntheticGait
from ml.video.decode import Frame

# The row of the ground, as a fraction of the image height.
_GROUND_ROW_FRACTION = 0.9


def render_gait(
    gait: SyntheticGait,
    *,
    duration_s: float = 4.0,
    fps: float = 30,
    size: tuple[int, int] = (1280, 720),
    direction: int = 1,
) -> Iterator[Frame]:
    """Render one pass in an orthographic side view, scaled so that all of it is in the image.

    `size` is the width and height in pixels. `direction` is 1 for rightward and -1 for leftward.
    """
    width, height = size
    times_s = np.arange(0, duration_s, 1 / fps)
    points = gait.compute_points(times_s)
    distance_m = gait.speed_mps * duration_s
    px_per_m = min(0.72 * height / gait.height_m, width / (distance_m + 1.2))
    centered_points: FloatArray = (points - (distance_m / 2, 0)) * (direction, -1)
    origin_px = np.array([width / 2, _GROUND_ROW_FRACTION * height])
    background = render_background(size)
    for time_s, joints in zip(times_s, centered_points * px_per_m, strict=True):
        canvas = background.copy()
        draw_figure(canvas, joints + origin_px, gait.height_m * px_per_m, direction)
        yield Frame(float(time_s), canvas)


def render_motion(
    times_s: FloatArray, joints: FloatArray, height_m: float, camera: Camera
) -> Iterator[Frame]:
    """Render `joints`, [frame, joint, side, (forward, left, up)] in meters, through `camera`."""
    background = render_background(camera.size)
    statures_px = height_m * camera.compute_px_per_m(joints)
    for time_s, points, stature_px in zip(
        times_s, camera.project(joints), statures_px, strict=True
    ):
        canvas = background.copy()
        draw_figure(canvas, points, stature_px, camera.direction)
        yield Frame(float(time_s), canvas)


def render_background(size: tuple[int, int]) -> UInt8Array:
    """Render a wall and a floor, with a caption that marks the video as synthetic."""
    width, height = size
    row_fractions = np.linspace(0, 1, height)[:, None, None]
    wall = np.array([236, 234, 226]) - 22 * row_fractions
    floor = np.array([150, 128, 104]) + 50 * row_fractions
    image = np.repeat(np.where(row_fractions < 0.8, wall, floor), width, axis=1).astype(np.uint8)
    origin = (height // 24, height // 14)
    font = cv2.FONT_HERSHEY_SIMPLEX
    font_scale = height / 900
    cv2.putText(image, "SYNTHETIC WALKER", origin, font, font_scale, (96, 96, 96), 2, cv2.LINE_AA)
    return image
