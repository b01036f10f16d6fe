"""Read OpenPose's BODY_25 JSON files, and link their detections into pose tracks."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ml.core.arrays import FloatArray
from ml.core.errors import InputRejectedError, RejectionReason
from ml.core.limits import (
    MAX_DURATION_S,
    MAX_FRAMES,
    MAX_OPENPOSE_FILE_BYTES,
    MAX_OPENPOSE_PEOPLE_PER_FRAME,
    MAX_OPENPOSE_POSES,
    MAX_OPENPOSE_TRACKS,
    MAX_VIDEO_BYTES,
)
from ml.pose.skeleton import Joint
from ml.pose.track import PoseTrack

SOURCE = "openpose-body25"
# Left and right keypoints in the order of `Joint`.
_KEYPOINT_INDICES = np.array(
    [[5, 2], [6, 3], [7, 4], [12, 9], [13, 10], [14, 11], [21, 24], [19, 22]]
)
_BODY_AXIS_JOINTS = [Joint.SHOULDER, Joint.KNEE, Joint.ANKLE]
_FILE_NAME_PATTERN = re.compile(r"(\d*)_keypoints\.json$")
_MIN_CONFIDENCE = 0.1
_TRACK_TIMEOUT_S = 0.4
# Between consecutive detections of a person, as a fraction of their vertical extent.
_MAX_DISPLACEMENT = 0.5


def read_openpose_directory(directory: Path, fps: float | None) -> tuple[PoseTrack, ...]:
    """Return the tracks in `directory`, which has one `*_keypoints.json` file for each frame.

    Raise `InputRejectedError` if `fps` is None, or the files are invalid or exceed a limit.
    """
    file_names = _list_frame_files(directory)
    if not file_names:
        raise InputRejectedError(RejectionReason.NO_KEYPOINTS)
    if fps is None:
        raise InputRejectedError(RejectionReason.FPS_NEEDED)
    first_frame = min(file_names)
    if (max(file_names) - first_frame) / fps > MAX_DURATION_S + 1:
        raise InputRejectedError(RejectionReason.TOO_LONG)
    tracks = link_detections(
        ((frame - first_frame) / fps, _read_people(directory / file_names[frame]))
        for frame in sorted(file_names)
    )
    # Coordinates scaled to [0, 1] or [-1, 1] lose the aspect ratio, which distorts every angle.
    if tracks and all(np.nanmax(abs(track.points)) < 2 for track in tracks):
        raise InputRejectedError(
            RejectionReason.BAD_KEYPOINTS, "They must be in pixels (--keypoint_scale 0)."
        )
    return tracks


def link_detections(frames: Iterable[tuple[float, FloatArray]]) -> tuple[PoseTrack, ...]:
    """Link `frames`, each a time and [person, 25, (x, y, confidence)] detections, into tracks.

    OpenPose lists people in arbitrary order, so each is assigned greedily to the nearest active
    track.
    """
    tracks: list[list[tuple[float, FloatArray]]] = []
    active_tracks: list[list[tuple[float, FloatArray]]] = []
    pose_count = 0
    for time_s, people in frames:
        pose_count += len(people)
        if pose_count > MAX_OPENPOSE_POSES:
            detail = f"They hold more than {MAX_OPENPOSE_POSES:,} poses. Trim the clip to the walk."
            raise InputRejectedError(RejectionReason.BAD_KEYPOINTS, detail)
        active_tracks = [
            track for track in active_tracks if time_s - track[-1][0] <= _TRACK_TIMEOUT_S
        ]
        bodies = _select_joints(people)
        bodies = bodies[np.isfinite(bodies[:, Joint.HIP]).any(axis=(1, 2))]
        unlinked_bodies = dict(enumerate(bodies))
        if unlinked_bodies and active_tracks:
            distances = _compute_distances(
                bodies, np.array([track[-1][1] for track in active_tracks])
            )
            is_near = distances < _MAX_DISPLACEMENT
            pairs = np.argwhere(is_near)[np.argsort(distances[is_near], kind="stable")]
            for body_index, track_index in pairs.tolist():
                track = active_tracks[track_index]
                if body_index in unlinked_bodies and track[-1][0] < time_s:
                    track.append((time_s, unlinked_bodies.pop(body_index)))
        new_tracks = [[(time_s, body)] for body in unlinked_bodies.values()]
        tracks += new_tracks
        active_tracks += new_tracks
        if len(tracks) > MAX_OPENPOSE_TRACKS:
            detail = f"People appear in them more than {MAX_OPENPOSE_TRACKS:,} times."
            raise InputRejectedError(RejectionReason.BAD_KEYPOINTS, detail)
    return tuple(_build_track(track) for track in tracks)


def _build_track(detections: list[tuple[float, FloatArray]]) -> PoseTrack:
    times_s, bodies = zip(*detections, strict=True)
    return PoseTrack(SOURCE, np.array(times_s), np.array(bodies))


def _select_joints(people: FloatArray) -> FloatArray:
    """Return [person, joint, side, (x, y)], with NaN for each joint of low confidence."""
    keypoints = people[:, _KEYPOINT_INDICES]
    is_confident = (keypoints[..., 2:] >= _MIN_CONFIDENCE) & np.isfinite(keypoints).all(
        axis=-1, keepdims=True
    )
    return np.where(is_confident, keypoints[..., :2], np.nan)


def _compute_distances(bodies: FloatArray, earlier_bodies: FloatArray) -> FloatArray:
    """Return [body, earlier body]: the displacement as a fraction of the pair's vertical extent.

    Shoulders, knees and ankles count besides the hips, so that size separates overlapping people.
    """
    landmarks, top, bottom = _summarize_bodies(bodies)
    earlier_landmarks, earlier_top, earlier_bottom = _summarize_bodies(earlier_bodies)
    displacements = np.linalg.norm(landmarks[:, None] - earlier_landmarks, axis=-1)
    extents = np.maximum.outer(bottom, earlier_bottom) - np.minimum.outer(top, earlier_top)
    return np.asarray(np.nanmean(displacements, axis=-1) / np.maximum(extents, 1e-6))


def _summarize_bodies(bodies: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return each body's left-right midpoints, which survive side swaps, and its range of y."""
    hips = np.nanmean(bodies[:, [Joint.HIP]], axis=2)
    landmarks = np.hstack([hips, bodies[:, _BODY_AXIS_JOINTS].mean(axis=2)])
    return landmarks, np.nanmin(bodies[..., 1], axis=(1, 2)), np.nanmax(bodies[..., 1], axis=(1, 2))


def _list_frame_files(directory: Path) -> dict[int, str]:
    """Return file names by frame number. Count and sizes are checked before any file is read."""
    names: dict[int, str] = {}
    total_bytes = 0
    with os.scandir(directory) as entries:
        for entry in entries:
            # Hidden files include the "._" AppleDouble files that macOS writes to other disks.
            if entry.name.startswith(".") or not (match := _FILE_NAME_PATTERN.search(entry.name)):
                continue
            if not match[1]:
                raise InputRejectedError(
                    RejectionReason.BAD_KEYPOINTS, f"{entry.name} has no frame number."
                )
            other_name = names.setdefault(int(match[1]), entry.name)
            if other_name != entry.name:
                both_names = " and ".join(sorted((other_name, entry.name)))
                raise InputRejectedError(
                    RejectionReason.BAD_KEYPOINTS, f"{both_names} are the same frame."
                )
            if len(names) > MAX_FRAMES:
                raise InputRejectedError(
                    RejectionReason.TOO_LONG, f"It has more than {MAX_FRAMES:,} frames."
                )
            total_bytes += _check_file_size(entry)
            if total_bytes > MAX_VIDEO_BYTES:
                raise InputRejectedError(RejectionReason.TOO_LARGE)
    return names


def _check_file_size(entry: os.DirEntry[str]) -> int:
    """Return the size of `entry` in bytes, or raise `Refusal` if it is unsafe to read whole."""
    size_bytes = entry.stat().st_size
    if not entry.is_file():
        raise InputRejectedError(
            RejectionReason.BAD_KEYPOINTS, f"{entry.name} is not a regular file."
        )
    if size_bytes > MAX_OPENPOSE_FILE_BYTES:
        detail = f"{entry.name} is larger than {MAX_OPENPOSE_FILE_BYTES // 10**6} MB."
        raise InputRejectedError(RejectionReason.BAD_KEYPOINTS, detail)
    return size_bytes


def _read_people(path: Path) -> FloatArray:
    """Return the detections in one file, [person, 25, (x, y, confidence)]."""
    try:
        people = json.loads(path.read_bytes())["people"]
        if len(people) > MAX_OPENPOSE_PEOPLE_PER_FRAME:
            detail = f"{path.name} lists more than {MAX_OPENPOSE_PEOPLE_PER_FRAME} people."
            raise InputRejectedError(RejectionReason.BAD_KEYPOINTS, detail)
        keypoints: FloatArray = np.array([person["pose_keypoints_2d"] for person in people], float)
        return keypoints.reshape(len(people), 25, 3)
    except json.JSONDecodeError as error:
        raise InputRejectedError(
            RejectionReason.BAD_KEYPOINTS, f"{path.name} is not JSON: {error}."
        ) from error
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        detail = f'{path.name} must list "people", each with 75 numbers in "pose_keypoints_2d".'
        raise InputRejectedError(RejectionReason.BAD_KEYPOINTS, detail) from error
