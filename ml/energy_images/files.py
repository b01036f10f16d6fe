"""Read, validate and encode energy images as image files."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps, TiffImagePlugin
from scipy.ndimage import binary_erosion

from ml.core.arrays import FloatArray, UInt8Array
from ml.core.errors import InputRejectedError, RejectionReason
from ml.core.limits import MAX_IMAGE_ASPECT_RATIO, MAX_IMAGE_BYTES, MAX_PIXELS

MIN_MOVING_FRACTION = 0.08
_IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp"}
# Pillow picks a decoder by content, not by suffix, and some of its other decoders run programs.
_ALLOWED_FORMATS = ("PNG", "JPEG", "BMP", "TIFF", "WEBP")
_MIN_SIDE_PX = 32
# The networks take 224 pixels, so a larger image is downscaled to this before it is analyzed.
_MAX_WORKING_SIDE_PX = 1024
# Fractions of the maximum intensity. Pixels between the two show moving body parts.
_BACKGROUND_THRESHOLD = 0.1
_STATIC_BODY_THRESHOLD = 0.85
_TOO_MANY_PIXELS_DETAIL = "This one is larger than 4K."


def has_image_suffix(path: Path) -> bool:
    return path.suffix.lower() in _IMAGE_SUFFIXES


def convert_to_uint8(image: FloatArray) -> UInt8Array:
    """Clip `image` to [0, 1], and scale it to [0, 255]."""
    return np.asarray(np.rint(np.clip(image, 0, 1) * 255), dtype=np.uint8)


def encode_png(image: FloatArray) -> bytes:
    """Encode a grayscale or BGR `image` with values from 0 to 1."""
    return cv2.imencode(".png", convert_to_uint8(image))[1].tobytes()


def read_energy_image(file: Path | BinaryIO) -> FloatArray:
    """Decode, downscale and normalize `file`, or raise `InputRejectedError`."""
    with open_image(file) as image:
        if max(image.size) > MAX_IMAGE_ASPECT_RATIO * min(image.size):
            detail = f"One side of this one is over {MAX_IMAGE_ASPECT_RATIO} times the other."
            raise _build_rejection(detail)
        grayscale = image.convert("F")
    reduction_factor = ceil(max(grayscale.size) / _MAX_WORKING_SIDE_PX)
    return normalize_energy_image(np.asarray(grayscale.reduce(reduction_factor)))


@contextmanager
def open_image(file: Path | BinaryIO) -> Iterator[Image.Image]:
    """Open an untrusted image within the size limits, and apply its EXIF orientation.

    Decoding errors become `InputRejectedError`, including those raised in the `with` block.
    """
    try:
        # Pillow reads metadata of any size into memory. The upload form limits file objects.
        if isinstance(file, Path) and file.stat().st_size > MAX_IMAGE_BYTES:
            raise _build_rejection(f"This file is larger than {MAX_IMAGE_BYTES // 10**6} MB.")
        with Image.open(file, formats=_ALLOWED_FORMATS) as image:
            if _count_decoded_pixels(image) > MAX_PIXELS:
                raise _build_rejection(_TOO_MANY_PIXELS_DETAIL)
            ImageOps.exif_transpose(image, in_place=True)
            yield image
    except Image.DecompressionBombError as error:
        raise _build_rejection(_TOO_MANY_PIXELS_DETAIL) from error
    # Pillow raises SyntaxError for a corrupt PNG chunk or EXIF block.
    except (OSError, ValueError, SyntaxError) as error:
        raise _build_rejection("This file does not open as a picture.") from error


def _count_decoded_pixels(image: Image.Image) -> int:
    """Return the size of the decoder's largest buffer. A TIFF's tile can exceed its image."""
    if not isinstance(image, TiffImagePlugin.TiffImageFile):
        return image.width * image.height
    tile_width = int(image.tag_v2.get(TiffImagePlugin.TILEWIDTH, 0))
    tile_height = int(image.tag_v2.get(TiffImagePlugin.TILELENGTH, 0))
    return max(image.width * image.height, tile_width * tile_height)


def normalize_energy_image(grayscale: FloatArray) -> FloatArray:
    """Rescale `grayscale` so that its background, of any intensity, is 0 and its maximum is 1.

    Raise `InputRejectedError` if it is too small, or is not plausible as an energy image.
    """
    if min(grayscale.shape) < _MIN_SIDE_PX:
        raise _build_rejection(f"This one is under {_MIN_SIDE_PX} pixels across.")
    image = abs(grayscale - np.median(grayscale[:, [0, -1]]))
    # This also rejects an image that contains NaN.
    if not 0 < image.max() < np.inf:
        raise _build_rejection("This one is blank.")
    image = (image / image.max()).astype(np.float32)
    is_foreground = image > _BACKGROUND_THRESHOLD
    if is_foreground[:, [0, -1]].mean() > 0.25 or is_foreground.mean() > 0.75:
        raise _build_rejection("This one has no plain background.")
    moving_fraction = compute_moving_fraction(image)
    if moving_fraction is not None and moving_fraction < MIN_MOVING_FRACTION:
        raise _build_rejection("This one shows no movement.")
    return np.asarray(image)


def compute_moving_fraction(image: FloatArray) -> float | None:
    """Return the fraction of the figure's interior that is gray, or None if it has no interior.

    A single silhouette scores 0. The outline is eroded first, since any resizing blurs it.
    """
    is_interior = binary_erosion(image > _BACKGROUND_THRESHOLD, iterations=1 + len(image) // 100)
    if not is_interior.any():
        return None
    return float(np.mean(image[is_interior] < _STATIC_BODY_THRESHOLD))


def _build_rejection(detail: str) -> InputRejectedError:
    return InputRejectedError(RejectionReason.UNSUPPORTED_IMAGE, detail)
