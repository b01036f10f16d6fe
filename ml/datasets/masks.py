"""Read image files and studio footage as foreground masks, one frame at a time."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from ml.core.arrays import BoolArray, FloatArray, UInt8Array
from ml.core.errors import InputRejectedError
from ml.datasets.errors import ResearchInputError
from ml.energy_images.chroma_key import estimate_chroma_key
from ml.energy_images.files import MIN_MOVING_FRACTION, compute_moving_fraction, open_image

_BACKGROUND_SAMPLE_SIZE = 12
# A fraction of the highest contrast. It is low because colored skeletons have dark blue limbs.
_FOREGROUND_THRESHOLD = 0.25
_MAX_FOREGROUND_FRACTION = 0.7
_MAX_GRAY_CHANNEL_RANGE = 50

type SkipCallback = Callable[[Path, str], None]
"""Receives the path of each input that is skipped, and the reason."""


def read_images(paths: Iterable[Path], on_skip: SkipCallback) -> Iterator[tuple[int, UInt8Array]]:
    """Yield each readable image's index in `paths` and its grayscale or RGB pixels."""
    for index, path in enumerate(paths):
        try:
            with open_image(path) as image:
                is_grayscale = image.mode in ("L", "I;16")
                pixels = np.asarray(image if is_grayscale else image.convert("RGB"))
        except InputRejectedError as error:
            on_skip(path, error.detail)
        else:
            yield index, pixels


def subtract_background(pixels: UInt8Array) -> FloatArray:
    """Return each pixel's contrast, from 0 to 1, with the median color of the image's corners."""
    corners = pixels[[0, 0, -1, -1], [0, -1, 0, -1]]
    difference = abs(pixels.astype(np.float32) - np.median(corners, axis=0).astype(np.float32))
    if difference.ndim == 3:
        difference = np.maximum.reduce([difference[..., channel] for channel in range(3)])
    return np.asarray(difference / max(difference.max(), 1))


def extract_mask(pixels: UInt8Array) -> BoolArray:
    """Return the foreground of an image that has a uniform background."""
    contrast = subtract_background(pixels)
    if np.mean(contrast > _FOREGROUND_THRESHOLD / 3) > _MAX_FOREGROUND_FRACTION:
        raise ResearchInputError(
            "The images have no uniform background. For studio footage, use --chroma-key."
        )
    return contrast > _FOREGROUND_THRESHOLD


def is_energy_image(pixels: UInt8Array) -> bool:
    """Return whether `pixels` is colorless and has gray levels away from its outline."""
    # Only rendered skeletons are colored.
    if pixels.ndim == 3 and np.ptp(pixels, axis=2).max() > _MAX_GRAY_CHANNEL_RANGE:
        return False
    return (compute_moving_fraction(subtract_background(pixels)) or 0) >= MIN_MOVING_FRACTION


def extract_chroma_key_masks(
    read_footage: Callable[[], Iterable[tuple[int, UInt8Array]]],
) -> Iterator[tuple[int, BoolArray]]:
    """Yield each frame's number and mask.

    This calls `read_footage` twice: first to estimate the background from evenly spaced frames.
    """
    samples: list[UInt8Array] = []
    stride = 1
    for index, (_, rgb) in enumerate(read_footage()):
        if index % stride == 0:
            samples.append(rgb)
        if len(samples) > 2 * _BACKGROUND_SAMPLE_SIZE:
            samples = samples[::2]
            stride *= 2
    is_color_footage = len({rgb.shape for rgb in samples}) == 1 and samples[0].ndim == 3
    chroma_key = estimate_chroma_key(samples) if is_color_footage else None
    if chroma_key is None:
        raise ResearchInputError("--chroma-key: the background is not a colored screen.")
    for frame_number, rgb in read_footage():
        yield frame_number, chroma_key.extract_silhouette(rgb)
