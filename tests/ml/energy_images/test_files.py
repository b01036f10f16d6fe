"""Oversized and corrupt image files are rejected before they can exhaust memory."""

import os
import struct

import numpy as np
import pytest
from PIL import Image

from ml.core.errors import RejectionReason
from ml.core.limits import MAX_IMAGE_BYTES
from ml.energy_images.alignment import align_energy_image
from ml.energy_images.files import read_energy_image
from tests.support.input_limits import (
    assert_peak_allocation_below,
    assert_rejected_within_10_mb,
    draw_stripe,
)


def save_stripe(path, width, height, **options):
    Image.fromarray((255 * draw_stripe(width, height)).astype(np.uint8)).save(path, **options)
    return path


def assert_image_rejected(path, message):
    assert_rejected_within_10_mb(path, RejectionReason.UNSUPPORTED_IMAGE, message)


@pytest.mark.parametrize("size", [(300, 30_000), (30_000, 300)])
def test_analyze_rejects_extreme_aspect_ratio(tmp_path, size):
    assert_image_rejected(save_stripe(tmp_path / "a.bmp", *size), "8 times the other")


def test_analyze_rejects_decompression_bomb(tmp_path):
    path = tmp_path / "a.tif"
    Image.new("1", (14_000, 14_000)).save(path, compression="group4")
    assert_image_rejected(path, "larger than 4K")


def test_analyze_rejects_small_tiff_with_oversized_tile(tmp_path):
    # Width, height, bit depth, deflate, grayscale; then the tile's size, offset and length.
    tags = {256: 224, 257: 224, 258: 8, 259: 8, 262: 1, 322: 8000, 323: 8000, 324: 8, 325: 1}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    path = tmp_path / "a.tif"
    path.write_bytes(b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4))
    assert_image_rejected(path, "larger than 4K")


def test_analyze_rejects_oversized_image_file(tmp_path):
    path = save_stripe(tmp_path / "a.png", 224, 224)
    os.truncate(path, MAX_IMAGE_BYTES + 1)
    assert_image_rejected(path, "larger than 100 MB")


def test_analyze_rejects_corrupt_exif(tmp_path):
    path = save_stripe(tmp_path / "a.png", 224, 224, exif=b"not a TIFF header")
    assert_image_rejected(path, "does not open")


def test_analyze_rejects_text_with_image_suffix(tmp_path):
    path = tmp_path / "a.png"
    path.write_text("not an image")
    assert_image_rejected(path, "does not open")


def test_read_energy_image_downscales_largest_accepted_image(tmp_path):
    path = save_stripe(tmp_path / "a.bmp", 1080, 8640)
    with assert_peak_allocation_below(20):
        align_energy_image(read_energy_image(path))
