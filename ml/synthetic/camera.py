"""A virtual pinhole camera, for rendering motion whose 3-D positions are known."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from ml.core.arrays import FloatArray
from ml.pose.skeleton import Joint


@dataclass(frozen=True)
class Camera:
    """Each `joints` parameter is [frame, joint, side, (forward, left, up)] in meters."""

    distance_m: float = 3.5
    height_m: float = 1.1
    pitch_deg: float = 0
    """Positive points the camera down."""
    roll_deg: float = 0
    path_angle_deg: float = 0
    """The angle by which the walking path turns away from the image plane."""
    pans: bool = False
    """Whether the camera pans to keep the hips centered."""
    direction: int = 1
    """1 if the walker moves to the right of the image, and -1 if to the left."""
    size: tuple[int, int] = (1280, 720)
    """The image's width and height in pixels."""
    field_of_view_deg: float = 67
    """Across the image's longer side."""

    def project(self, joints: FloatArray) -> FloatArray:
        """Return [frame, joint, side, (x, y)] in pixels."""
        points = self._to_camera_coordinates(joints)
        image_center = np.divide(self.size, 2)
        return np.asarray(self._focal_length_px * points[..., :2] / points[..., 2:] + image_center)

    def compute_px_per_m(self, joints: FloatArray) -> FloatArray:
        """Return the image scale at the depth of the hips, for each frame."""
        hip_depths_m = self._to_camera_coordinates(joints)[:, Joint.HIP, :, 2].mean(axis=1)
        return np.asarray(self._focal_length_px / hip_depths_m)

    @property
    def _focal_length_px(self) -> float:
        return float(max(self.size) / 2 / np.tan(np.radians(self.field_of_view_deg / 2)))

    def _to_camera_coordinates(self, joints: FloatArray) -> FloatArray:
        """Return `joints` as (right, down, depth) in meters from the lens."""
        points = joints[..., [0, 2, 1]] * (self.direction, -1, self.direction)
        path_rotation = Rotation.from_euler(
            "y", -self.direction * self.path_angle_deg, degrees=True
        )
        points = points @ path_rotation.as_matrix().T + (0, self.height_m, self.distance_m)
        hips = points[:, Joint.HIP].mean(axis=1)
        pan_rad = np.arctan2(hips[:, 0], hips[:, 2]) * self.pans
        angles = np.broadcast_arrays(
            -pan_rad, np.radians(self.pitch_deg), np.radians(self.roll_deg)
        )
        camera_rotations = Rotation.from_euler("yxz", np.column_stack(angles)).as_matrix()
        return np.asarray(np.einsum("fab,fjsb->fjsa", camera_rotations, points))
