"""Correct a pass for camera roll and pitch, and for a path that is oblique to the image plane.

The method is self-calibration of a pinhole camera, with the person as the calibration object.
Stature, hip height and body lean are constant over a pass, so any drift in them is attributed to
the camera. Each keypoint's ray is then back-projected onto that joint's own parasagittal plane.

A ray is (right, down, 1) in camera coordinates, and arrays of rays are [frame, joint, side, 3].
A tilt is (roll, pitch) in radians. Depths are in statures.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import least_squares
from scipy.sparse import csr_array
from scipy.spatial.transform import Rotation

from ml.core.arrays import FloatArray
from ml.pose.anthropometry import compute_midpoint, estimate_stature
from ml.pose.skeleton import Joint
from ml.segmentation.passes import WalkingPass
from ml.segmentation.signals import apply_median_filter
from ml.segmentation.steps import Step, compute_toe_offsets

# A phone's main camera has a field of view of about 67 degrees, and a person who fills its image is
# 2.2 statures away.
_FOCAL_LENGTH_PER_LONG_SIDE = 0.76
_DEFAULT_DEPTH_STATURES = 2.2
# The distance of each `Joint` from the midsagittal plane.
_LATERAL_OFFSETS_STATURES = np.array([0.09, 0.11, 0.11, 0.05, 0.04, 0.03, 0.025, 0.035])
# Standard deviations of the prior on camera tilt, and of a person's real drift in hip height and
# lean over a pass. If a pass is too short to separate the two, the estimate is a level camera.
_TILT_SD_RAD = np.radians([8, 9])
_HIP_HEIGHT_DRIFT_SD_STATURES = 0.012
_LEAN_DRIFT_SD_RAD = np.radians(2.4)
# In double support on a level floor, the line from the trailing to the leading toe rises this much.
_TOE_LINE_SLOPE_RAD = np.radians(2)
_TOE_HEIGHT_SD_STATURES = 0.012
_SHOULDER_TO_ANKLE_STATURES = 0.76
_MAX_PATH_ANGLE_RAD = np.radians(50)
_MAX_STATURE_RATIO = 1.08
# A yaw estimated from the shoulders gets weight 0 below the first angle, and 1 above the second.
_SHOULDER_YAW_RAMP_RAD = np.radians([8, 18])
# The camera is fixed if the hips cross the image by this fraction of the summed step lengths, less
# the noise of each step.
_MIN_FIXED_CAMERA_TRAVEL_FRACTION = 0.85
_STEP_LENGTH_NOISE_STATURES = 0.012


@dataclass(frozen=True)
class SagittalView:
    """A pass after perspective correction, and the estimated walking path."""

    walk_pass: WalkingPass
    """Its `points` are the orthographic projection onto the sagittal plane."""
    headings_rad: FloatArray
    """The angle between the walking direction and the image plane, [frame]. Positive away."""
    distances_statures: FloatArray | None
    """The position along the path, [frame]. None if the camera moved, or on a treadmill."""


def correct_perspective(walk_pass: WalkingPass, steps: list[Step]) -> SagittalView:
    """Estimate the camera's tilt and the path from `steps`, and reproject all of `walk_pass`."""
    times_s = walk_pass.times_s
    step_mean_matrix = _build_step_mean_matrix(times_s, steps)
    step_lengths = np.array([step.length_statures for step in steps])
    is_camera_fixed = _is_camera_fixed(walk_pass, steps, step_lengths)
    rays = _compute_rays(walk_pass)
    path_positions = np.interp(times_s, [step.end_s for step in steps], np.cumsum(step_lengths))

    def reconstruct_view(tilt: FloatArray) -> SagittalView:
        level_rays = _remove_tilt(rays, tilt)
        bearings = compute_midpoint(level_rays, Joint.HIP)[:, 0]
        sizes = _estimate_apparent_sizes(level_rays, step_mean_matrix, walk_pass)
        if is_camera_fixed:
            depths, headings = _fit_fixed_camera_path(
                bearings, step_mean_matrix, sizes, walk_pass.direction
            )
        else:
            depths, headings = _fit_moving_camera_path(path_positions, step_mean_matrix, sizes)
            initial_points = _back_project(level_rays, depths, headings, walk_pass)
            headings += _estimate_shoulder_yaw(initial_points, walk_pass)
        points = _back_project(level_rays, depths, headings, walk_pass)
        statures = estimate_stature(points, walk_pass.track.source)
        statures = apply_median_filter(times_s, statures, 1.5)
        median_stature = np.median(step_mean_matrix @ statures)
        # Loose clothes can shrink the tracked skeleton for seconds, which would inflate its steps.
        statures = statures.clip(
            median_stature / _MAX_STATURE_RATIO, median_stature * _MAX_STATURE_RATIO
        )
        distances = bearings * depths * walk_pass.direction / np.cos(headings)
        return SagittalView(
            replace(walk_pass, points=points / statures[:, None, None, None]),
            headings,
            distances / median_stature if is_camera_fixed else None,
        )

    if is_camera_fixed:
        axis_rays = rays[:, [Joint.SHOULDER, Joint.HIP, Joint.ANKLE]].mean(axis=2)
        step_rays = (step_mean_matrix @ axis_rays.reshape(len(axis_rays), -1)).reshape(-1, 3, 3)
        best_tilt = _fit_tilt(lambda tilt: _compute_drift_residuals(_remove_tilt(step_rays, tilt)))
    else:
        best_tilt = _fit_tilt(
            lambda tilt: _compute_floor_residuals(reconstruct_view(tilt).walk_pass, steps)
        )
    return reconstruct_view(best_tilt)


def compute_step_distances(view: SagittalView, steps: list[Step]) -> list[float] | None:
    """Return the hips' travel during each of `steps` in statures, or None if the camera moved."""
    if view.distances_statures is None:
        return None
    return _compute_step_displacements(view.walk_pass.times_s, view.distances_statures, steps)


def _compute_step_displacements(
    times_s: FloatArray, positions: FloatArray, steps: list[Step]
) -> list[float]:
    endpoints = np.interp([(step.start_s, step.end_s) for step in steps], times_s, positions)
    return [float(end - start) for start, end in endpoints]


def _is_camera_fixed(walk_pass: WalkingPass, steps: list[Step], step_lengths: FloatArray) -> bool:
    """Return whether the hips cross the image by about the sum of `step_lengths`."""
    increments = walk_pass.direction * np.diff(walk_pass.hips_px[:, 0]) / walk_pass.statures_px[1:]
    positions = np.cumulative_sum(increments, include_initial=True)
    travel = sum(_compute_step_displacements(walk_pass.times_s, positions, steps))
    total_length = step_lengths.sum()
    total_noise = _STEP_LENGTH_NOISE_STATURES * len(steps)
    min_travel = max(
        _MIN_FIXED_CAMERA_TRAVEL_FRACTION * total_length - total_noise, total_length / 2
    )
    return bool(travel > min_travel)


def _build_step_mean_matrix(times_s: FloatArray, steps: list[Step]) -> csr_array:
    """Return the [step, frame] matrix that averages a per-frame signal over each of `steps`.

    The averages are free of the periodic motion of gait.
    """
    bounds = np.searchsorted(times_s, [(step.start_s, step.end_s) for step in steps])
    step_frames = [np.arange(min(start, stop - 1), stop) for start, stop in bounds.clip(1)]
    weights = np.concatenate([np.full(len(frames), 1 / len(frames)) for frames in step_frames])
    rows = np.repeat(np.arange(len(steps)), [len(frames) for frames in step_frames])
    columns = np.concatenate(step_frames)
    return csr_array((weights, (rows, columns)), shape=(len(steps), len(times_s)))


def _compute_rays(walk_pass: WalkingPass) -> FloatArray:
    """Return each keypoint's ray. Without an image size, the hips' path gives the intrinsics."""
    image_size = walk_pass.track.image_size
    principal_point: FloatArray
    if len(image_size):
        principal_point = image_size / 2
        focal_length_px = _FOCAL_LENGTH_PER_LONG_SIDE * float(image_size.max())
    else:
        hip_bounds = np.nanpercentile(walk_pass.track.points[:, Joint.HIP], [0, 100], axis=(0, 1))
        path_width_px = abs(hip_bounds[1, 0] - hip_bounds[0, 0])
        principal_point = hip_bounds.mean(axis=0)
        focal_length_px = max(
            _DEFAULT_DEPTH_STATURES * walk_pass.stature_px,
            _FOCAL_LENGTH_PER_LONG_SIDE * path_width_px,
        )
    scales = np.multiply.outer(walk_pass.statures_px, (walk_pass.direction, -1))
    points_px = walk_pass.points * scales[:, None, None] + walk_pass.hips_px[:, None, None]
    return np.asarray(np.insert((points_px - principal_point) / focal_length_px, 2, 1, axis=-1))


def _remove_tilt(rays: FloatArray, tilt: FloatArray) -> FloatArray:
    """Rotate `rays` from a camera with `tilt` into a level camera."""
    rotated_rays = rays @ Rotation.from_euler("zx", -tilt).as_matrix().T
    return np.asarray(rotated_rays / rotated_rays[..., 2:])


def _fit_tilt(compute_residuals: Callable[[FloatArray], FloatArray]) -> FloatArray:
    """Return the maximum a posteriori tilt. `compute_residuals` maps a tilt to z-scores."""

    def append_prior(tilt: FloatArray) -> FloatArray:
        return np.append(compute_residuals(tilt), tilt / _TILT_SD_RAD)

    return least_squares(append_prior, np.zeros(2), bounds=(-0.5, 0.5), xtol=1e-3, ftol=1e-3).x


def _compute_drift_residuals(step_rays: FloatArray) -> FloatArray:
    """Return the linear drift of hip height and of body lean over the path, as two z-scores.

    `step_rays` is [step, (shoulder, hip, ankle), 3].
    """
    shoulders, hips, ankles = np.moveaxis(step_rays[..., :2], 1, 0)
    body_axes = shoulders - ankles
    hip_xs, hip_ys = (hips * _SHOULDER_TO_ANKLE_STATURES / -body_axes[:, 1:]).T
    centered_xs = hip_xs - hip_xs.mean()
    # The dot product with these weights is the least-squares slope times the length of the path.
    drift_weights = centered_xs * np.ptp(centered_xs) / max(centered_xs @ centered_xs, 1e-12)
    leans_rad = np.arctan2(body_axes[:, 0], -body_axes[:, 1])
    return np.array(
        [
            drift_weights @ hip_ys / _HIP_HEIGHT_DRIFT_SD_STATURES,
            drift_weights @ leans_rad / _LEAN_DRIFT_SD_RAD,
        ]
    )


def _compute_floor_residuals(walk_pass: WalkingPass, steps: list[Step]) -> FloatArray:
    """Return for each step the deviation of the line between the toes from level, as a z-score.

    This line shows the floor even if the person stays at one position in the image.
    """
    forward, up = compute_toe_offsets(walk_pass, steps).T
    standard_deviation = _TOE_HEIGHT_SD_STATURES * np.sqrt(1 + len(steps) / 4)
    return np.asarray((up - _TOE_LINE_SLOPE_RAD * forward) / standard_deviation)


def _estimate_apparent_sizes(
    rays: FloatArray, step_mean_matrix: csr_array, walk_pass: WalkingPass
) -> FloatArray:
    """Return the stature in ray coordinates for each step, which is the reciprocal of its depth.

    The variation between steps comes from vertical extents, which an oblique view does not shorten.
    """
    body_axes = compute_midpoint(rays, Joint.ANKLE) - compute_midpoint(rays, Joint.SHOULDER)
    vertical_extents = step_mean_matrix @ body_axes[:, 1]
    statures = step_mean_matrix @ estimate_stature(rays[..., :2], walk_pass.track.source)
    return np.asarray(vertical_extents * statures.sum() / vertical_extents.sum())


def _fit_fixed_camera_path(
    bearings: FloatArray, step_mean_matrix: csr_array, sizes: FloatArray, direction: int
) -> tuple[FloatArray, FloatArray]:
    """Return each frame's depth and heading for a straight path in front of a fixed camera.

    On such a path, the apparent `sizes` are linear in `bearings`, the x components of the hip rays.
    """
    slope, intercept = np.linalg.lstsq(np.vander(step_mean_matrix @ bearings, 2), sizes)[0]
    depths = 1 / np.clip(intercept + slope * bearings, sizes.min() / 2, None)
    heading = np.clip(
        np.arctan2(-direction * slope, intercept), -_MAX_PATH_ANGLE_RAD, _MAX_PATH_ANGLE_RAD
    )
    return depths, np.full(len(depths), heading)


def _fit_moving_camera_path(
    path_positions: FloatArray, step_mean_matrix: csr_array, sizes: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return each frame's depth and heading for a panning camera or a treadmill.

    The squared depth is fitted as a polynomial of up to second degree in `path_positions`. The
    person approaches a panning camera and then recedes, and keeps a constant depth on a treadmill.
    """
    step_positions = step_mean_matrix @ path_positions
    degree = min(2, len(np.unique(step_positions.round(2))) // 2)
    coefficients = np.linalg.lstsq(np.vander(step_positions, degree + 1), sizes**-2)[0]
    depths = np.sqrt(np.clip(np.polyval(coefficients, path_positions), sizes.max() ** -2 / 2, None))
    depth_gradients = np.polyval(np.polyder(coefficients), path_positions) / (2 * depths)
    return depths, np.clip(np.arctan(depth_gradients), -_MAX_PATH_ANGLE_RAD, _MAX_PATH_ANGLE_RAD)


def _estimate_shoulder_yaw(points: FloatArray, walk_pass: WalkingPass) -> float:
    """Return the yaw in radians that the forward offset between the shoulders implies.

    On a treadmill this is the only cue to the heading. Small angles are unreliable and set to 0.
    """
    near_side = walk_pass.near_side
    shoulder_xs = points[:, Joint.SHOULDER, :, 0]
    offsets = shoulder_xs[:, near_side.column] - shoulder_xs[:, near_side.opposite.column]
    yaw_rad = np.arctan(np.median(offsets) / (2 * _LATERAL_OFFSETS_STATURES[Joint.SHOULDER]))
    return float(yaw_rad * np.interp(abs(yaw_rad), _SHOULDER_YAW_RAMP_RAD, (0, 1)))


def _back_project(
    rays: FloatArray, depths: FloatArray, headings_rad: FloatArray, walk_pass: WalkingPass
) -> FloatArray:
    """Intersect each of `rays` with the parasagittal plane of its joint.

    Return [frame, joint, side, (forward, up)], relative to the hip center.
    """
    cos = np.cos(headings_rad)
    sin = np.sin(headings_rad)
    direction = walk_pass.direction
    forward_axes = np.column_stack([direction * cos, 0 * cos, sin])
    # The normals of the sagittal plane, which point toward the camera's side.
    normals = np.column_stack([direction * sin, 0 * cos, -cos])
    hip_centers = compute_midpoint(rays, Joint.HIP) * depths[:, None]
    lateral_offsets = np.outer(_LATERAL_OFFSETS_STATURES, (-direction, direction))
    plane_offsets = (normals * hip_centers).sum(axis=1)[:, None, None] + lateral_offsets
    joint_depths = plane_offsets / np.minimum(np.einsum("fa,fjsa->fjs", normals, rays), -0.2)
    points_3d = rays * joint_depths[..., None]
    points_3d -= compute_midpoint(points_3d, Joint.HIP)[:, None, None]
    forward = np.einsum("fa,fjsa->fjs", forward_axes, points_3d)
    return np.stack([forward, -points_3d[..., 1]], axis=-1)
