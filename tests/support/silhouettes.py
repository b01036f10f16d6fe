"""Render the synthetic subject's silhouettes, and write files in the layouts of data sets."""

import cv2
import numpy as np

from ml.pose.skeleton import Joint
from ml.synthetic.motion import SyntheticGait

FPS = 25
_LIMBS = (
    [Joint.SHOULDER, Joint.ELBOW, Joint.WRIST],
    [Joint.SHOULDER, Joint.HIP, Joint.KNEE, Joint.ANKLE, Joint.TOE],
)


def render_silhouettes(gait=None, *, duration_s=4, fps=FPS, leftward=False, px_per_m=60, line_px=9):
    gait = gait or SyntheticGait()
    width_px = round((gait.speed_mps * duration_s + 2) * px_per_m)
    for joints in gait.compute_points(np.arange(0, duration_s, 1 / fps)):
        points = np.rint(joints * (px_per_m, -px_per_m) + (px_per_m, 2 * px_per_m)).astype(np.int32)
        frame = np.zeros((round(2.3 * px_per_m), width_px), np.uint8)
        lines = [points[limb, side] for limb in _LIMBS for side in (0, 1)]
        cv2.polylines(frame, lines, False, 255, line_px)
        cv2.circle(frame, points[Joint.SHOULDER, 0] - (0, px_per_m // 5), px_per_m // 8, 255, -1)
        yield frame[:, ::-1] if leftward else frame


def render_studio_frame(mask, rng):
    """Render `mask` and its shadow on an unevenly lit green screen, with a wall at the left."""
    brightness = np.linspace(0.8, 1, mask.shape[1])[:, None] * np.ones((len(mask), 1, 1))
    brightness[np.roll(mask, 14, axis=1) > 0] *= 0.65
    rgb = brightness * (40, 190, 70)
    rgb[mask > 0] = (150, 90, 110)
    rgb[:, :20] = 120
    return (rgb + rng.normal(0, 3, rgb.shape)).clip(0, 255).astype(np.uint8)


def write_frames(directory, frames, name_format="{:03}.png"):
    directory.mkdir(parents=True, exist_ok=True)
    for number, frame in enumerate(frames, start=1):
        cv2.imwrite(directory / name_format.format(number), frame)
    return directory


def create_empty_files(root, *relative_paths):
    for relative_path in relative_paths:
        (root / relative_path).parent.mkdir(parents=True, exist_ok=True)
        (root / relative_path).touch()
    return root
