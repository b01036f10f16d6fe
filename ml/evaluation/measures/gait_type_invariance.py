"""Invariance of the predicted gait type to mirroring, frame rate, resolution and pose source."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import cv2
import numpy as np

from ml.core.gait_type import UNCERTAIN
from ml.core.subject import Subject
from ml.datasets.gist import read_gist_recordings
from ml.datasets.koa import read_koa_recordings
from ml.datasets.videos import list_side_view_videos
from ml.evaluation.measures.results import analyze_or_none
from ml.evaluation.tables import Table, format_count
from ml.pipeline.pose_network import get_pose_network
from ml.pose.track import PoseTrack
from ml.pose.tracker import track_people
from ml.video.decode import Frame, read_frames

_IDENTITY = "as filmed"


def _mirror_frame(frame: Frame) -> Frame:
    return replace(frame, rgb=frame.rgb[:, ::-1].copy())


def _downscale_frame(frame: Frame) -> Frame:
    resized = cv2.resize(frame.rgb, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return replace(frame, rgb=np.asarray(resized, np.uint8))


_VIDEO_TRANSFORMS: dict[str, Callable[[Iterable[Frame]], Iterable[Frame]]] = {
    _IDENTITY: iter,
    "mirrored": lambda frames: map(_mirror_frame, frames),
    "half the frames": lambda frames: islice(frames, 0, None, 2),
    "half the size": lambda frames: map(_downscale_frame, frames),
}
_TRACK_TRANSFORMS: dict[str, Callable[[PoseTrack], PoseTrack]] = {
    _IDENTITY: lambda track: track,
    "from the other side": lambda track: replace(track, points=track.points * (-1, 1)),
    "half the frames": lambda track: track.slice_frames(slice(None, None, 2)),
    "half the size": lambda track: replace(track, points=np.round(track.points / 2)),
}


def build_gait_type_invariance_table(data_directory: Path) -> Table:
    """Count, for each transform, the recordings whose label equals the original recording's."""
    # By source and transform, then by recording name. None marks a rejection.
    labels: dict[tuple[str, str], dict[str, str | None]] = defaultdict(dict)
    for source, transform_name, recording_name, tracks in _generate_variants(data_directory):
        analysis = analyze_or_none(tracks, Subject())
        label = analysis.gait_type.label if analysis else None
        labels[source, transform_name][recording_name] = label
    labels["video", "as OpenPose tracks"] = labels["keypoints", _IDENTITY]

    table: Table = [["", "the same answer", "uncertain in one", "another class"]]
    for (source, transform_name), transformed_labels in sorted(labels.items()):
        if transform_name == _IDENTITY:
            continue
        label_sets = [
            {label, transformed_labels.get(recording_name)}
            for recording_name, label in labels[source, _IDENTITY].items()
        ]
        accepted = [label_set for label_set in label_sets if None not in label_set]
        changed = [label_set for label_set in accepted if len(label_set) > 1]
        uncertain_count = sum(UNCERTAIN in label_set for label_set in changed)
        table.append(
            [
                f"{source}, {transform_name}",
                format_count(len(label_set) == 1 for label_set in accepted),
                uncertain_count,
                len(changed) - uncertain_count,
            ]
        )
    return table


def _generate_variants(data_directory: Path) -> Iterator[tuple[str, str, str, Sequence[PoseTrack]]]:
    """Yield (source, transform name, recording name, tracks) for each recording and transform."""
    for path, _ in list_side_view_videos(data_directory):
        for name, transform_frames in _VIDEO_TRANSFORMS.items():
            tracks = track_people(transform_frames(read_frames(path)), get_pose_network())
            yield "video", name, path.stem, tracks
    for recording in chain(
        read_koa_recordings(data_directory),
        read_gist_recordings(data_directory, label="normal"),
        read_gist_recordings(data_directory, label="steppage"),
    ):
        source = recording.collection.split()[-1]
        for name, transform_track in _TRACK_TRANSFORMS.items():
            yield source, name, recording.name, list(map(transform_track, recording.tracks))
