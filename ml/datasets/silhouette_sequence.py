"""Crop and align a recording's silhouettes or rendered skeletons, and find its gait cycles."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import binary_erosion, gaussian_filter1d
from scipy.signal import correlate, find_peaks

from ml.core.arrays import BoolArray, FloatArray, IndexArray, UInt8Array
from ml.pose.silhouette import IMAGE_SIZE_PX, normalize_silhouette

_MIN_COMPONENT_AREA_FRACTION = 0.01
# A skeleton consists of thin lines, so little of its area survives this erosion.
_SKELETON_EROSION_PX = 4
_MAX_SKELETON_INTERIOR_FRACTION = 0.25
_LEG_ROWS = slice(round(0.7 * IMAGE_SIZE_PX), None)
# With less travel than this, the frames were already cropped or the subject is on a treadmill.
_MIN_TRAVEL_STATURES = 0.3
_MAX_FRAME_GAP = 3
# Multiples of the step period.
_MIN_STEP_DURATION = 0.6
_MAX_CYCLE_DURATION = 3
# A fraction of the leg spread's range.
_MIN_PEAK_PROMINENCE = 0.25


class CroppedSilhouette(NamedTuple):
    mask: BoolArray
    """Scaled and centered."""
    center_column_px: float
    """In the original frame, as is `height_px`."""
    height_px: int


@dataclass(frozen=True)
class SilhouetteSequence:
    """The frames that show the whole subject. Each field has one entry per frame."""

    packed_frames: list[UInt8Array]
    frame_numbers: IndexArray
    is_leftward: BoolArray
    leg_spreads: FloatArray
    """The standard deviation of the leg pixels' columns."""

    @property
    def are_skeletons(self) -> bool:
        """Whether the frames are rendered skeletons and not silhouettes."""
        frame_count = len(self.packed_frames)
        indices = range(0, frame_count, 1 + frame_count // 5)
        samples = [self.get_right_facing_frame(index) for index in indices]
        interior_area = sum(
            binary_erosion(frame, iterations=_SKELETON_EROSION_PX).sum() for frame in samples
        )
        return bool(interior_area < _MAX_SKELETON_INTERIOR_FRACTION * np.sum(samples))

    def get_right_facing_frame(self, index: int) -> UInt8Array:
        frame = np.unpackbits(self.packed_frames[index], axis=-1)
        return frame[:, ::-1] if self.is_leftward[index] else frame

    def compute_energy_image(self, indices: range) -> FloatArray:
        """Return the mean of the right-facing frames at `indices`."""
        total = np.zeros((IMAGE_SIZE_PX, IMAGE_SIZE_PX), np.float32)
        for index in indices:
            total += self.get_right_facing_frame(index)
        return total / np.float32(len(indices))

    def find_passes(self) -> list[range]:
        """Return the index ranges that have one walking direction and no gap."""
        is_boundary = (np.diff(self.frame_numbers) > _MAX_FRAME_GAP) | np.diff(self.is_leftward)
        edges = [0, *(np.flatnonzero(is_boundary) + 1), len(self.packed_frames)]
        return [range(start, stop) for start, stop in pairwise(edges) if stop > start]

    def find_cycles(self) -> Iterator[range]:
        """Yield each gait cycle's index range.

        The leg spread peaks once per step, so every second peak begins a cycle.
        """
        for indices in self.find_passes():
            spread = self.leg_spreads[indices] - self.leg_spreads[indices].mean()
            autocorrelation = correlate(spread, spread)[len(spread) - 1 :]
            lags, _ = find_peaks(autocorrelation, prominence=0.1 * autocorrelation[0])
            if not len(lags):
                continue
            step_period = lags[0]
            spread = gaussian_filter1d(spread, step_period / 10)
            prominence = _MIN_PEAK_PROMINENCE * np.ptp(np.quantile(spread, (0.05, 0.95)))
            peaks, _ = find_peaks(
                spread, distance=_MIN_STEP_DURATION * step_period, prominence=prominence
            )
            for start, stop in pairwise(peaks[::2]):
                if stop - start < _MAX_CYCLE_DURATION * step_period:
                    yield indices[start:stop]


def build_silhouette_sequence(masks: Iterable[tuple[int, BoolArray]]) -> SilhouetteSequence:
    """Build a sequence from pairs of frame number and foreground mask."""
    packed_frames = []
    rows = []
    for frame_number, mask in masks:
        silhouette = crop_silhouette(mask)
        if silhouette is None:
            continue
        packed_frames.append(np.packbits(silhouette.mask, axis=-1))
        leg_columns = np.nonzero(silhouette.mask[_LEG_ROWS])[1]
        leg_spread = leg_columns.std() if len(leg_columns) else 0
        rows.append((frame_number, silhouette.center_column_px, silhouette.height_px, leg_spread))
    frame_numbers, centers_px, heights_px, leg_spreads = np.reshape(rows, (-1, 4)).T
    is_leftward = _detect_leftward_frames(frame_numbers, centers_px, heights_px)
    return SilhouetteSequence(packed_frames, frame_numbers.astype(int), is_leftward, leg_spreads)


def crop_silhouette(mask: BoolArray) -> CroppedSilhouette | None:
    """Return the denoised, normalized silhouette, or None if it is empty or cut off at a side."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    if not width:
        return None
    box = mask[top : top + height, left : left + width].astype(np.uint8)
    _, component_labels, stats, _ = cv2.connectedComponentsWithStats(box)
    areas = stats[:, cv2.CC_STAT_AREA] * (np.arange(len(stats)) > 0)
    is_body_component = areas > _MIN_COMPONENT_AREA_FRACTION * areas.sum()
    body_mask = is_body_component[np.asarray(component_labels, np.int32)]
    rows, columns = np.nonzero(body_mask)
    normalized_mask = normalize_silhouette(body_mask - np.float32(0.5)) if len(rows) else None
    if normalized_mask is None:
        return None
    # In a frame that was already cropped, the silhouette also touches the top and the bottom.
    touches_side = left + columns.min() == 0 or left + columns.max() == mask.shape[1] - 1
    if touches_side and np.ptp(rows) + 1 < len(mask):
        return None
    return CroppedSilhouette(normalized_mask, left + float(columns.mean()), int(np.ptp(rows)))


def _detect_leftward_frames(
    frame_numbers: FloatArray, centers_px: FloatArray, heights_px: FloatArray
) -> BoolArray:
    if len(centers_px) < 2 or np.ptp(centers_px) < _MIN_TRAVEL_STATURES * np.median(heights_px):
        return np.zeros(len(centers_px), bool)
    # Ignore displacement across a gap: the subject may exit at one side and enter at the other.
    is_contiguous = np.diff(frame_numbers, prepend=0) <= _MAX_FRAME_GAP
    displacements_px = np.diff(centers_px, prepend=centers_px[0]) * is_contiguous
    return np.asarray(gaussian_filter1d(displacements_px, 5) < 0)
