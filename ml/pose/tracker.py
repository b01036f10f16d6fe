"""Multi-person pose tracking. `ml.subjects` later selects the patient from the tracks' motion."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ml.core.arrays import FloatArray, UInt8Array
from ml.pose.appearance import extract_clothing_colors
from ml.pose.detection_scheduler import DetectionScheduler
from ml.pose.leg_occlusion import LegOcclusionFilter
from ml.pose.network import Pose, PoseNetwork, Region
from ml.pose.silhouette import normalize_silhouette
from ml.pose.skeleton import FOOT
from ml.pose.track import PoseTrack
from ml.video.decode import Frame

_MAX_ACTIVE_TRACKS = 3
_TRACK_TIMEOUT_S = 0.2
_SILHOUETTE_INTERVAL_S = 0.095
_MIN_TRACK_FRAME_COUNT = 5
_REFINEMENT_ITERATIONS = 3
# The following are fractions of a region's size. Regions with centers closer than this show the
# same person. The tolerance is wider for starting a track than for continuing one.
_DUPLICATE_TOLERANCE = 0.08
_NEW_TRACK_TOLERANCE = 0.15
# A mask wider than this on the bottom row of the image means that the edge crops the legs.
_MAX_MASK_WIDTH_AT_EDGE = 0.03


@dataclass
class _TrackBuilder:
    """The mutable state of one track, and the observations that it has accumulated."""

    region: Region
    last_seen_s: float
    image_size: tuple[int, ...]
    last_pose: Pose | None = None
    occlusion_filter: LegOcclusionFilter = field(default_factory=LegOcclusionFilter)
    times_s: list[float] = field(default_factory=list)
    points: list[FloatArray] = field(default_factory=list)
    clothing_colors: list[FloatArray] = field(default_factory=list)
    silhouette_times_s: list[float] = field(default_factory=list)
    silhouettes: list[UInt8Array] = field(default_factory=list)

    def needs_silhouette(self, frame: Frame) -> bool:
        last_silhouette_s = self.silhouette_times_s[-1] if self.silhouettes else -np.inf
        return frame.time_s - last_silhouette_s >= _SILHOUETTE_INTERVAL_S

    def add_pose(self, frame: Frame, pose: Pose) -> None:
        self.times_s.append(frame.time_s)
        self.points.append(_mask_invisible_keypoints(pose, self.region, frame.rgb))
        self.clothing_colors.append(extract_clothing_colors(frame.rgb, pose, self.region))
        if self.needs_silhouette(frame):
            silhouette = normalize_silhouette(pose.mask)
            if silhouette is not None:
                self.silhouette_times_s.append(frame.time_s)
                self.silhouettes.append(np.packbits(silhouette, axis=-1))
        self.last_pose = pose
        self.region = pose.region
        self.last_seen_s = frame.time_s

    def build_track(self, source: str) -> PoseTrack:
        return PoseTrack(
            source=source,
            times_s=np.array(self.times_s),
            points=np.array(self.points),
            silhouette_times_s=np.array(self.silhouette_times_s),
            silhouettes=np.array(self.silhouettes, dtype=np.uint8),
            image_size=np.array(self.image_size, dtype=float),
            clothing_colors=np.array(self.clothing_colors),
        )


def track_people(frames: Iterable[Frame], network: PoseNetwork) -> tuple[PoseTrack, ...]:
    """Track up to three people at a time, and return the tracks in order of first appearance."""
    all_tracks: list[_TrackBuilder] = []
    active_tracks: list[_TrackBuilder] = []
    scheduler = DetectionScheduler()
    for frame in frames:
        active_tracks = _update_tracks(active_tracks, frame, network)
        if len(active_tracks) >= _MAX_ACTIVE_TRACKS:
            continue
        search_region = scheduler.select_region(frame, [track.region for track in active_tracks])
        if search_region is None:
            continue
        for region in network.detect_people(frame.rgb, search_region):
            if len(active_tracks) >= _MAX_ACTIVE_TRACKS:
                break
            if new_track := _start_track(region, active_tracks, frame, network):
                active_tracks.append(new_track)
                all_tracks.append(new_track)
    return tuple(
        track.build_track(network.version)
        for track in all_tracks
        if len(track.times_s) >= _MIN_TRACK_FRAME_COUNT
    )


def _update_tracks(
    tracks: list[_TrackBuilder], frame: Frame, network: PoseNetwork
) -> list[_TrackBuilder]:
    """Extend `tracks` to `frame`. Return those that neither timed out nor merged with another."""
    active_tracks: list[_TrackBuilder] = []
    for track in tracks:
        # The mask takes a third of the inference time and changes little between silhouettes.
        previous_pose = None if track.needs_silhouette(frame) else track.last_pose
        pose = track.occlusion_filter.estimate_pose(frame.rgb, track.region, network, previous_pose)
        if pose is None:
            if frame.time_s - track.last_seen_s < _TRACK_TIMEOUT_S:
                active_tracks.append(track)
        elif not _is_tracked(pose.region, active_tracks, tolerance=_DUPLICATE_TOLERANCE):
            track.add_pose(frame, pose)
            active_tracks.append(track)
    return active_tracks


def _start_track(
    region: Region, active_tracks: list[_TrackBuilder], frame: Frame, network: PoseNetwork
) -> _TrackBuilder | None:
    """Return a track for the detection `region`, or None if it is spurious or already tracked."""
    if _is_tracked(region, active_tracks, tolerance=_NEW_TRACK_TOLERANCE):
        return None
    pose = refine_detection(frame.rgb, region, network, active_tracks)
    if pose is None or _is_tracked(pose.region, active_tracks, tolerance=_NEW_TRACK_TOLERANCE):
        return None
    return _TrackBuilder(pose.region, frame.time_s, frame.rgb.shape[1::-1])


def refine_detection(
    rgb: UInt8Array,
    region: Region,
    network: PoseNetwork,
    active_tracks: Sequence[_TrackBuilder] = (),
) -> Pose | None:
    """Iterate pose estimation from the detector's imprecise `region`, and return the last pose.

    Stop early if the region converges on one of `active_tracks`. Return None if the person is lost.
    """
    for _ in range(_REFINEMENT_ITERATIONS):
        if (pose := network.estimate_pose(rgb, region)) is None:
            return None
        region = pose.region
        if _is_tracked(region, active_tracks, tolerance=_DUPLICATE_TOLERANCE):
            break
    return pose


def _mask_invisible_keypoints(pose: Pose, input_region: Region, rgb: UInt8Array) -> FloatArray:
    """Return the keypoints, with NaN for those outside the image and for the feet of cropped legs.

    The network extrapolates joints beyond the edge, and compresses cropped legs to fit inside it.
    """
    height, width = rgb.shape[:2]
    is_inside = (pose.points >= 0) & (pose.points < (width, height))
    points = np.where(is_inside.all(axis=-1, keepdims=True), pose.points, np.nan)
    edge_row = int(len(pose.mask) * ((height - input_region.y) / input_region.size + 0.5)) - 1
    if (pose.mask[edge_row : edge_row + 1] > 0).sum() > _MAX_MASK_WIDTH_AT_EDGE * len(pose.mask):
        points[FOOT] = np.nan
    return points.astype(np.float32)


def _is_tracked(region: Region, tracks: Sequence[_TrackBuilder], *, tolerance: float) -> bool:
    return any(region.is_near(track.region, tolerance=tolerance) for track in tracks)
