"""The synthetic video's exact pose track, and container metadata."""

from functools import cache
from io import BytesIO

import av
import numpy as np

from ml.pose.silhouette import normalize_silhouette
from ml.pose.track import PoseTrack
from ml.synthetic.figure import draw_figure
from ml.synthetic.motion import SyntheticGait

SYNTHETIC_VIDEO_SIZE = (960, 540)
_DURATION_S = 4
_FPS = 30
_FRAMES_PER_SILHOUETTE = 3


@cache
def create_synthetic_video_track():
    """Return the keypoints and silhouettes that a perfect network finds in `synthetic_video`."""
    gait = SyntheticGait()
    width, height = SYNTHETIC_VIDEO_SIZE
    times_s = np.arange(0, _DURATION_S, 1 / _FPS)
    # The same projection as the renderer's side view.
    distance_m = gait.speed_mps * _DURATION_S
    px_per_m = min(0.72 * height / gait.height_m, width / (distance_m + 1.2))
    origin_px = (width / 2, 0.9 * height)
    keypoints_m = gait.compute_points(times_s) - (distance_m / 2, 0)
    keypoints = keypoints_m * (px_per_m, -px_per_m) + origin_px
    silhouettes = []
    for frame_keypoints in keypoints[::_FRAMES_PER_SILHOUETTE]:
        canvas = np.zeros((height, width, 3), np.uint8)
        draw_figure(canvas, frame_keypoints, gait.height_m * px_per_m, 1)
        mask = (canvas[..., 0] > 0).astype(np.float32)
        silhouettes.append(np.packbits(normalize_silhouette(mask), axis=-1))
    return PoseTrack(
        "exact",
        times_s,
        keypoints,
        times_s[::_FRAMES_PER_SILHOUETTE],
        np.array(silhouettes),
        np.array(SYNTHETIC_VIDEO_SIZE, float),
    )


def set_creation_time(video_path, filmed_at):
    """Return the video as MP4 bytes whose camera date is `filmed_at`, without re-encoding it."""
    output = BytesIO()
    with av.open(video_path) as source, av.open(output, "w", format="mp4") as copy:
        copy.metadata["creation_time"] = filmed_at.isoformat()
        stream = copy.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.dts is not None:
                packet.stream = stream
                copy.mux(packet)
    return output.getvalue()
