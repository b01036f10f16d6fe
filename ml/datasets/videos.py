"""The side-view videos listed in `videos/index.csv`, tracked in the same way as an upload."""

from collections.abc import Iterator
from pathlib import Path

from ml.datasets.records import LabeledRecording, read_csv_rows
from ml.pipeline.pose_network import get_pose_network
from ml.pose.tracker import track_people
from ml.video.decode import read_frames


def list_side_view_videos(data_directory: Path) -> list[tuple[Path, dict[str, str]]]:
    """Return the path and index row of each side-view video."""
    directory = data_directory / "videos"
    rows = read_csv_rows(directory / "index.csv")
    return [(directory / row["file"], row) for row in rows if row["view"] == "side"]


def read_video_recordings(data_directory: Path, *, use: str) -> Iterator[LabeledRecording]:
    """Track each video whose `use` column has that value, such as "train" or "test"."""
    for path, row in list_side_view_videos(data_directory):
        if row["use"] == use:
            tracks = track_people(read_frames(path), get_pose_network())
            label = row["label"].removesuffix("-mild").removesuffix(" (presumed)")
            collection = f"{path.parent.name} video"
            yield LabeledRecording(path.stem, row["person"], label, collection, tracks)
