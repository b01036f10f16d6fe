"""KOA-PD-NM (Kour, Gupta and Arora): OpenPose tracks, some with annotated gait events."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ml.datasets.records import LabeledRecording, read_csv_rows
from ml.pose.openpose import link_detections
from ml.pose.skeleton import Side
from ml.segmentation.events import EventKind, GaitEvent


def read_koa_recordings(data_directory: Path) -> Iterator[LabeledRecording]:
    directory = data_directory / "keypoints/koa-pd-nm"
    for row in read_csv_rows(directory / "index.csv"):
        path = directory / row["file"]
        with np.load(path) as arrays:
            fps = float(arrays["fps"])
            frames = arrays["keypoints"].astype(float)
        tracks = link_detections((index / fps, frame[None]) for index, frame in enumerate(frames))
        yield LabeledRecording(
            path.stem, row["person"], row["label"], "koa-pd-nm keypoints", tracks, row["stage"]
        )


def read_koa_event_annotations(data_directory: Path) -> dict[str, list[GaitEvent]]:
    """Return the annotated events by recording name."""
    annotations: dict[str, list[GaitEvent]] = {}
    for row in read_csv_rows(data_directory / "koa-pd-nm-events.csv"):
        event = GaitEvent(EventKind(row["kind"]), Side(row["side"]), float(row["time_s"]))
        annotations.setdefault(row["clip"], []).append(event)
    return annotations
