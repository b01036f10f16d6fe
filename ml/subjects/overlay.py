"""Export the patient's keypoints, for the video player to draw as a skeleton overlay."""

from typing import Any

import numpy as np

from ml.core.arrays import FloatArray
from ml.pose.skeleton import LEG
from ml.segmentation.events import EventKind
from ml.segmentation.laterality import correct_left_right_swaps
from ml.segmentation.passes import WalkingPass
from ml.subjects.tracked_person import TrackedPerson


def build_skeleton_overlay(person: TrackedPerson) -> dict[str, Any]:
    """Return the JSON values `times_s` and `points`, with the legs as they were measured.

    `points` is [frame, joint, side, (x, y)] in whole pixels, with None for a missing joint.
    """
    order = np.argsort(person.times_s)
    times_s = person.times_s[order]
    points = np.concatenate([track.points for track in person.tracks]).astype(float)[order]
    passes_by_id = {id(cycle.walk_pass): cycle.walk_pass for cycle in person.cycles}
    for walk_pass in passes_by_id.values():
        frame_indices = np.searchsorted(times_s, walk_pass.times_s)
        points[frame_indices, LEG] = _project_to_image(walk_pass, person)[:, LEG]
    rounded_points = np.nan_to_num(points).round().astype(int).astype(object)
    rounded_points[np.isnan(points)] = None
    return {"times_s": times_s.round(4).tolist(), "points": rounded_points.tolist()}


def _project_to_image(walk_pass: WalkingPass, person: TrackedPerson) -> FloatArray:
    """Return `walk_pass.points` in pixels, with leg labels that agree with the gait events."""
    start_s, end_s = walk_pass.times_s[[0, -1]]
    contacts = [
        (event.side, event.time_s)
        for event in person.events
        if event.kind is EventKind.HEEL_STRIKE and start_s <= event.time_s <= end_s
    ]
    points = correct_left_right_swaps(walk_pass.times_s, walk_pass.points, contacts)
    offsets_px = points * (walk_pass.direction, -1) * walk_pass.statures_px[:, None, None, None]
    return np.asarray(offsets_px + walk_pass.hips_px[:, None, None])
