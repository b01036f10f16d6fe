"""Measure how often `is_same_recording` matches a copy, and how often it matches other recordings.

Usage: python benchmarks/duplicates.py DATA CACHE_DIRECTORY
docs/method.md says which of these data shaped the thresholds.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, cycle
from pathlib import Path

import numpy as np

from ml.core.subject import Subject
from ml.datasets.gist import GIST_LABELS, read_gist_recordings
from ml.datasets.koa import read_koa_recordings
from ml.datasets.mocap import read_treadmill_recordings
from ml.datasets.records import read_csv_rows
from ml.datasets.videos import list_side_view_videos
from ml.evaluation.holdout import is_held_out
from ml.evaluation.measures.reencoded_copies import COPY_SETTINGS, get_tracks
from ml.evaluation.measures.results import analyze_or_none
from ml.evaluation.tables import format_count
from ml.pose.duplicates import compare_tracks, is_same_recording
from ml.pose.skeleton import Joint
from ml.pose.track import PoseTrack

MAX_TEACHING_CLIP_S = 11
TREADMILL_SEGMENT_S = 4
MEDIAPIPE_JOINTS = (*range(11, 17), *range(23, 33))
Tracks = Sequence[PoseTrack]


@dataclass(frozen=True)
class Clip:
    name: str
    subject_id: str
    tracks: Tracks


def list_videos(data_directory: Path) -> Iterator[tuple[Path, str]]:
    """Yield each held-out side video with its subject ID."""
    for path, row in list_side_view_videos(data_directory):
        if row["use"] == "test" or is_held_out(row["person"]):
            yield path, row["person"]
    for row in read_csv_rows(data_directory / "videos/teaching/index.csv"):
        if row["view"] == "side" and float(row["seconds"]) <= MAX_TEACHING_CLIP_S:
            yield data_directory / "videos/teaching" / row["file"], row["person"]


def remove_image_size(tracks: Tracks) -> Tracks:
    return [replace(track, image_size=np.empty(0)) for track in tracks]


def normalize_direction(track: PoseTrack) -> PoseTrack:
    """Start `track` at time 0 and mirror it if it moves left, so that passes are most alike."""
    hips_x = track.points[:, Joint.HIP, 0, 0]
    hips_x = hips_x[np.isfinite(hips_x)]
    points = track.points.copy()
    if len(hips_x) and hips_x[-1] < hips_x[0]:
        points[..., 0] = hips_x.max() + hips_x.min() - points[..., 0]
    return replace(track, times_s=track.times_s - track.times_s[0], points=points)


def split_into_passes(clips: Iterable[Clip]) -> Iterator[Clip]:
    for clip in clips:
        for index, track in enumerate(clip.tracks):
            if np.ptp(track.times_s) >= 2:
                yield Clip(f"{clip.name}#{index}", clip.subject_id, [normalize_direction(track)])


def split_treadmill_recordings(data_directory: Path) -> Iterator[Clip]:
    for recording in read_treadmill_recordings(data_directory):
        (track,) = recording.tracks
        frame_count = int(np.searchsorted(track.times_s, TREADMILL_SEGMENT_S))
        for start in range(0, len(track.times_s) - frame_count, frame_count):
            segment = track.slice_frames(slice(start, start + frame_count))
            segment = replace(segment, times_s=segment.times_s - segment.times_s[0])
            yield Clip(f"{recording.name}@{start}", recording.subject_id, [segment])


def read_kinect_clips(data_directory: Path) -> Iterator[Clip]:
    """Yield GIST's recordings. Only those of one subject acting one gait are paired."""
    for label in GIST_LABELS:
        for recording in read_gist_recordings(data_directory, label=label):
            yield Clip(recording.name, f"{recording.subject_id} {label}", recording.tracks)


def read_laboratory_clips(data_directory: Path) -> Iterator[Clip]:
    """Yield each marker pass from the side, centered on its own midpoint."""
    directory = data_directory / "mocap/stroke"
    for row in read_csv_rows(directory / "index.csv"):
        with np.load(directory / row["file"]) as stored:
            columns = [stored["mediapipe_index"].tolist().index(i) for i in MEDIAPIPE_JOINTS]
            points = stored["xyz"][:, columns, :2].reshape(-1, len(Joint), 2, 2) * (1.0, -1.0)
            times_s = stored["t"] - stored["t"][0]
        points[..., 0] += 5000 - np.nanmean(points[:, Joint.HIP, :, 0])
        yield Clip(row["file"], row["person"], [PoseTrack("markers", times_s, points)])


def report_false_matches(title: str, clips: Iterable[Clip]) -> None:
    """Compare every pair of one subject's different `clips`, and print those that match."""
    pairs = [pair for pair in combinations(clips, 2) if pair[0].subject_id == pair[1].subject_id]
    matches = [
        (first.name, second.name)
        for first, second in pairs
        if is_same_recording(first.tracks, second.tracks)
        or is_same_recording(remove_image_size(first.tracks), second.tracks)
    ]
    comparisons = (compare_tracks(first.tracks, second.tracks) for first, second in pairs)
    distances = sorted(round(100 * result.distance, 2) for result in comparisons if result)
    print(f"{title}: {len(matches)} of {len(pairs)} matched {matches}; nearest {distances[:3]} %")


def main(data_directory: Path, cache_directory: Path) -> None:
    cache_directory.mkdir(parents=True, exist_ok=True)
    clips: dict[str, list[Clip]] = defaultdict(list)
    outcomes: dict[str, list[bool]] = defaultdict(list)
    durations_s = []
    for (path, subject_id), copy_name in zip(list_videos(data_directory), cycle(COPY_SETTINGS)):
        original = get_tracks(path, None, cache_directory)
        copy = get_tracks(path, copy_name, cache_directory)
        clips[path.parent.name].append(Clip(path.stem, subject_id, original))
        start_s = time.process_time()
        is_match = is_same_recording(original, copy)
        durations_s.append(time.process_time() - start_s)
        outcomes["all, refused ones included"].append(is_match)
        # A rejected video gets no assessment, so its copy cannot duplicate one.
        if analyze_or_none(original, Subject()) and analyze_or_none(copy, Subject()):
            for group in ("both measured", path.parent.name, copy_name):
                outcomes[group].append(is_match)
            outcomes["format 1"].append(is_same_recording(remove_image_size(original), copy))
            if not is_match:
                print("Missed:", path.stem, copy_name, compare_tracks(original, copy))
    for group, matches in sorted(outcomes.items()):
        print(f"Copies, {group}: {format_count(matches)}")
    print(f"Median time for a pair: {1000 * np.median(durations_s):.1f} ms")

    for collection, collection_clips in clips.items():
        report_false_matches(f"{collection}, whole clips", collection_clips)
        report_false_matches(f"{collection}, passes", split_into_passes(collection_clips))
    keypoint_clips = (
        Clip(
            recording.name,
            recording.subject_id,
            [max(recording.tracks, key=lambda track: len(track.times_s))],
        )
        for recording in read_koa_recordings(data_directory)
        if is_held_out(recording.subject_id)
    )
    report_false_matches("OpenPose passes", split_into_passes(keypoint_clips))
    report_false_matches("Treadmill markers", split_treadmill_recordings(data_directory))
    report_false_matches("Kinect", read_kinect_clips(data_directory))
    report_false_matches("Laboratory markers", read_laboratory_clips(data_directory))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
