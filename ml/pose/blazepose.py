"""Pose estimation with Google's BlazePose.

A detector proposes a square region around each person. The landmark network turns a region into
keypoints, a segmentation mask and the region for the next frame. Constants follow MediaPipe's
`pose_detection` and `pose_landmark` graphs, with three differences. There is no temporal filter,
which would delay gait events. Regions are not rotated, since a walking person is upright, and they
grow to contain the whole mask. Without these two, a poor first region (the detector looks for a
face) leaves the network tracking an inverted body or only the legs.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from ml.core.arrays import FloatArray, UInt8Array
from ml.core.cpu import get_core_count
from ml.pose import weights
from ml.pose.network import Pose, Region
from ml.pose.runtime import OpenVinoModel

_DETECTOR_INPUT_PX = 224
_LANDMARK_INPUT_PX = 256
_REGION_SCALE = 1.25
_MIN_PRESENCE_SCORE = 0.5
_HEATMAP_RADIUS_CELLS = 3
# Left and right landmarks in the order of `Joint`, then the two alignment points that define the
# region: the hip center and a point above the head.
_LANDMARK_INDICES = np.array(
    [11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34]
)


class BlazePose:
    """The `PoseNetwork` implementation. The constructor downloads any missing weights."""

    version = weights.VERSION

    def __init__(self) -> None:
        weights.ensure_weights()
        compile_detector = partial(OpenVinoModel, weights.DETECTOR.path, black_level=-1)
        # The landmark network runs in float32. In bfloat16 keypoints shift by a pixel, which
        # doubles the error in gait speed on difficult clips.
        compile_landmark_model = partial(OpenVinoModel, weights.LANDMARKS.path, black_level=0)
        with ThreadPoolExecutor(get_core_count()) as executor:
            detector = executor.submit(compile_detector, output_indices=(0, 1), allow_bfloat16=True)
            model_with_mask = executor.submit(compile_landmark_model, output_indices=(0, 1, 2, 3))
            model_without_mask = executor.submit(compile_landmark_model, output_indices=(0, 1, 3))
        self._detector = detector.result()
        self._model_with_mask = model_with_mask.result()
        self._model_without_mask = model_without_mask.result()
        self._anchor_centers = _generate_anchor_centers()

    def detect_people(self, rgb: UInt8Array, search_region: Region) -> list[Region]:
        """Return a region for each person in `search_region`, after non-maximum suppression."""
        boxes, logits = self._detector(search_region.crop(rgb, _DETECTOR_INPUT_PX))
        regions: list[Region] = []
        positive_indices = np.flatnonzero(logits[:, 0] > 0)
        for index in positive_indices[np.argsort(-logits[positive_indices, 0])]:
            alignment_points = boxes[index, 4:8].reshape(2, 2) + self._anchor_centers[index]
            region = _compute_region(
                *_map_to_image(alignment_points, search_region, _DETECTOR_INPUT_PX)
            )
            if not any(region.is_near(accepted, tolerance=0.2) for accepted in regions):
                regions.append(region)
        return regions

    def estimate_pose(
        self, rgb: UInt8Array, region: Region, previous_pose: Pose | None = None
    ) -> Pose | None:
        """Return the pose in `region`, or None if no person is present or the body is inverted.

        With a `previous_pose`, its mask is reused and the segmentation output is not computed.
        """
        model = self._model_without_mask if previous_pose else self._model_with_mask
        landmarks, presence, *masks, heatmaps = model(region.crop(rgb, _LANDMARK_INPUT_PX))
        if presence[0] < _MIN_PRESENCE_SCORE:
            return None
        crop_points = _refine_landmarks(landmarks.reshape(-1, 5)[_LANDMARK_INDICES, :2], heatmaps)
        points = _map_to_image(crop_points, region, _LANDMARK_INPUT_PX)
        hip_center, above_head = points[-2:]
        if above_head[1] >= hip_center[1]:
            return None
        if previous_pose:
            mask = previous_pose.mask
            headroom_px = previous_pose.headroom_px
        else:
            mask = masks[0][..., 0].copy()
            # The mask's top row, in region sizes from the center. Empty if the mask is empty.
            mask_top = np.flatnonzero(mask.max(axis=1) > 0)[:1] / len(mask) - 0.5
            headroom_px = np.max(above_head[1] - region.y - region.size * mask_top, initial=0)
        next_region = _compute_region(hip_center, above_head - (0, headroom_px))
        return Pose(points[:-2].reshape(-1, 2, 2), mask, next_region, headroom_px)


def _generate_anchor_centers() -> FloatArray:
    """Return the centers of the detector's SSD anchors, [anchor, (x, y)] in input pixels."""
    layers = []
    for stride, anchors_per_cell in ((8, 2), (16, 2), (32, 6)):
        centers = np.arange(stride / 2, _DETECTOR_INPUT_PX, stride)
        grid = np.stack(np.meshgrid(centers, centers), axis=-1).reshape(-1, 2)
        layers.append(np.repeat(grid, anchors_per_cell, axis=0))
    return np.concatenate(layers)


def _refine_landmarks(points: FloatArray, heatmaps: FloatArray) -> FloatArray:
    """Move each point to the local centroid of its heatmap, if that peaks at 0.5 or more.

    `points` is [landmark, (x, y)] in crop pixels, and `heatmaps` is [row, column, landmark] logits.
    """
    cell_count = len(heatmaps)
    cell_px = _LANDMARK_INPUT_PX / cell_count
    offsets = np.arange(-_HEATMAP_RADIUS_CELLS, _HEATMAP_RADIUS_CELLS + 1)
    columns = (points[:, 0] // cell_px).astype(int)[:, None, None] + offsets[None, None, :]
    rows = (points[:, 1] // cell_px).astype(int)[:, None, None] + offsets[None, :, None]
    is_inside = (columns >= 0) & (columns < cell_count) & (rows >= 0) & (rows < cell_count)
    logits = heatmaps[rows % cell_count, columns % cell_count, _LANDMARK_INDICES[:, None, None]]
    # The sigmoid of the logits, and zero outside the heatmap.
    scores = is_inside * (1 + np.tanh(logits / 2)) / 2
    moments = np.stack([(scores * axis).sum(axis=(1, 2)) for axis in (columns, rows)], axis=1)
    centroids = moments / np.maximum(scores.sum(axis=(1, 2)), 1e-6)[:, None] * cell_px
    return np.where(scores.max(axis=(1, 2))[:, None] >= 0.5, centroids, points)


def _map_to_image(points: FloatArray, region: Region, side_px: int) -> FloatArray:
    """Convert `points` from the pixels of a `side_px` crop of `region` to image pixels."""
    affine = region.get_crop_transform(side_px)
    return points @ affine[:, :2].T + affine[:, 2]


def _compute_region(hip_center: FloatArray, above_head: FloatArray) -> Region:
    size = 2 * np.linalg.norm(above_head - hip_center) * _REGION_SCALE
    return Region(float(hip_center[0]), float(hip_center[1]), float(size))
