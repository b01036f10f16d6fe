"""Build pose tracks from a synthetic gait, and measure them."""

import json
from dataclasses import replace

import numpy as np
import pytest

from ml.classifier.segment_angles import compute_cycle_angles
from ml.core.errors import InputRejectedError
from ml.measures.summary import measure_walk
from ml.measures.units import convert_to_meters
from ml.pipeline.walk import find_walk
from ml.pose.skeleton import Joint, Side
from ml.pose.track import PoseTrack
from ml.segmentation.kinematics import compute_joint_positions
from ml.segmentation.signals import resample

_BODY_25_INDICES = [[5, 2], [6, 3], [7, 4], [12, 9], [13, 10], [14, 11], [21, 24], [19, 22]]


def create_exact_track(gait, *, seconds=6, fps=30, direction=1, px_per_m=300, start_s=0):
    """Return the noise-free keypoints of `gait`, starting at pixel (3000, 1000)."""
    times_s = np.arange(0, seconds, 1 / fps)
    points = gait.compute_points(times_s) * (direction, -1) * px_per_m + (3000, 1000)
    return PoseTrack("exact", times_s + start_s, points)


def create_colored_track(gait, lab_color, *, up_px=0, right_px=0, **options):
    """Return an exact track that is shifted in the image, and whose clothes are `lab_color`."""
    track = create_exact_track(gait, **options)
    colors = np.tile(lab_color, (len(track.times_s), 2, 1)).astype(float)
    return replace(track, points=np.add(track.points, (right_px, -up_px)), clothing_colors=colors)


def compute_3d_joints(gait, times_s):
    """Return [frame, joint, side, (forward, lateral, up)] in meters, centered on the path."""
    half_widths_m = gait.height_m * np.array([0.1, 0.12, 0.12, 0.05, 0.045, 0.03, 0.025, 0.04])
    joints = np.insert(gait.compute_points(times_s), 1, np.outer(half_widths_m, (1, -1)), axis=-1)
    joints[..., 0] -= joints[:, Joint.HIP, :, 0].mean()
    return joints


def concatenate_tracks(*sections):
    """Return one 30 fps track of `sections`, each a `PoseTrack` or an array of keypoints."""
    points = np.concatenate([getattr(section, "points", section) for section in sections])
    return PoseTrack("exact", np.arange(len(points)) / 30, points)


def measure_tracks(*tracks, height_m=1.7, **options):
    """Return the measures of `tracks` by key, in meters. `options` are passed to `find_walk`."""
    walk = find_walk(tracks, **options)
    relative_measures, _ = measure_walk(walk.cycles, walk.episodes, walk.all_cycles)
    return convert_to_meters(relative_measures, 100 * height_m)


def capture_rejection(*tracks, **options):
    """Assert that `find_walk` rejects `tracks`, and return its error."""
    with pytest.raises(InputRejectedError) as raised:
        find_walk(tracks, **options)
    return raised.value


def write_openpose(directory, *tracks):
    """Create `directory` with an OpenPose JSON file for each frame of `tracks`, and return it."""
    directory.mkdir()
    for frame_index in range(len(tracks[0].times_s)):
        people = []
        for track in tracks:
            keypoints = np.zeros((25, 3))
            keypoints[_BODY_25_INDICES, :2] = track.points[frame_index]
            keypoints[_BODY_25_INDICES, 2] = 0.9
            people.append({"pose_keypoints_2d": keypoints.ravel().tolist()})
        # OpenPose lists people in arbitrary order.
        if frame_index % 3:
            people.reverse()
        path = directory / f"walk_{frame_index}_keypoints.json"
        path.write_text(json.dumps({"people": people}))
    return directory


def compute_near_side_angles(gait):
    """Return the segment angles of the first near-side cycle of `gait`."""
    cycles = find_walk([create_exact_track(gait)]).cycles
    return compute_cycle_angles(next(cycle for cycle in cycles if cycle.is_near_side))


def create_track_from_angles(
    cycle_angles, *, near=Side.RIGHT, direction=1, fps=30, stride_s=1.2, stature_px=500
):
    """Return five treadmill strides of `cycle_angles`, with its near leg labeled as side `near`."""
    times_s = np.arange(0, 5 * stride_s, 1 / fps)
    closed_cycle = np.concatenate([cycle_angles, cycle_angles[:1]])
    angles = resample(np.linspace(0, 1, len(closed_cycle)), closed_cycle, times_s / stride_s % 1)
    points = compute_joint_positions(angles[..., ::-1] if near is Side.RIGHT else angles)
    points[..., 1] -= points[..., 1].min(axis=(1, 2), keepdims=True)
    return PoseTrack("exact", times_s, points * (direction * stature_px, -stature_px) + 1000)
