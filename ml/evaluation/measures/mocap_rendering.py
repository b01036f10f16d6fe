"""Render motion capture trials through a virtual camera, as noisy keypoints or as video frames."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ml.datasets.mocap import MocapTrial
from ml.pose.skeleton import LEG, Joint
from ml.pose.track import PoseTrack
from ml.segmentation.events import EventKind
from ml.segmentation.signals import resample
from ml.synthetic.camera import Camera
from ml.synthetic.rendering import render_motion
from ml.video.decode import Frame

FPS = 30
# White noise and slow drift. The feet then have about half the jitter of OpenPose on real video.
_JITTER_SD_STATURES = 0.004
_DRIFT_SD_STATURES = 0.004
_LEG_SWAP_PROBABILITY = 0.04
_MISSING_KEYPOINT_PROBABILITY = 0.01


def repeat_first_stride(trial: MocapTrial, distance_m: float) -> MocapTrial:
    """Loop the first stride of `trial` over `distance_m`; a healthy trial has one stride a side."""
    contacts = [event for event in trial.events if event.kind is EventKind.HEEL_STRIKE]
    start_s = contacts[0].time_s
    stride_s = contacts[2].time_s - start_s
    start_joints, end_joints = resample(
        trial.times_s, trial.joints, np.array([start_s, start_s + stride_s])
    )
    stride_vector_m = (end_joints - start_joints)[Joint.HIP].mean(axis=0) * (1, 0, 0)
    times_s = np.arange(0, stride_s * distance_m / stride_vector_m[0], 0.01)
    stride_indices, phases = np.divmod(times_s / stride_s + 0.25, 1)
    joints = resample(trial.times_s, trial.joints, start_s + phases * stride_s)
    # A stride's last pose differs from its first, so spread the difference linearly over it.
    joints -= np.multiply.outer(phases, end_joints - start_joints - stride_vector_m)
    joints += np.multiply.outer(stride_indices, stride_vector_m)[:, None, None]
    events = [
        replace(event, time_s=time_s)
        for index in range(int(stride_indices[-1]) + 1)
        for event in trial.events
        if start_s <= event.time_s < contacts[2].time_s
        if 0 <= (time_s := event.time_s - start_s + (index - 0.25) * stride_s) <= times_s[-1]
    ]
    joints -= joints[:, Joint.HIP].mean(axis=(0, 1)) * (1, 1, 0)
    return replace(trial, times_s=times_s, joints=joints, events=tuple(events))


def simulate_treadmill(trial: MocapTrial) -> MocapTrial:
    """Return `trial` without the linear trend of its forward motion."""
    hips_x = trial.joints[:, Joint.HIP, :, 0].mean(axis=1)
    trend_m = np.polyval(np.polyfit(trial.times_s, hips_x, 1), trial.times_s)
    return replace(
        trial, joints=trial.joints - np.multiply.outer(trend_m, (1, 0, 0))[:, None, None]
    )


def render_keypoints(trial: MocapTrial, camera: Camera, rng: np.random.Generator) -> PoseTrack:
    """Simulate OpenPose output: noise, left-right swaps, missing keypoints and no image size."""
    times_s = np.arange(0, trial.times_s[-1], 1 / FPS)
    joints = resample(trial.times_s, trial.joints, times_s)
    points = camera.project(joints)
    drift = gaussian_filter1d(rng.normal(size=points.shape), 3, axis=0)
    jitter = rng.normal(0, _JITTER_SD_STATURES, points.shape)
    noise = jitter + _DRIFT_SD_STATURES * drift / drift.std()
    points += noise * trial.height_m * camera.compute_px_per_m(joints)[:, None, None, None]
    is_swapped = rng.random(len(points)) < _LEG_SWAP_PROBABILITY
    points[is_swapped, LEG] = points[is_swapped, LEG, ::-1]
    is_outside = ((points < 0) | (points >= camera.size)).any(axis=-1)
    is_missing = rng.random(is_outside.shape) < _MISSING_KEYPOINT_PROBABILITY
    points[is_outside | is_missing] = np.nan
    return PoseTrack("rendered", times_s, points)


def render_frames(trial: MocapTrial, camera: Camera) -> Iterator[Frame]:
    """Render the synthetic walker performing the motion of `trial`."""
    times_s = np.arange(0, trial.times_s[-1], 1 / FPS)
    joints = resample(trial.times_s, trial.joints, times_s)
    return render_motion(times_s, joints, trial.height_m, camera)
