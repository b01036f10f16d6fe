"""Tone mapping and brightness normalization, to the levels that the pose network expects."""

import cv2
import numpy as np

from ml.core.arrays import UInt8Array

# FFmpeg's `color_trc` value for the perceptual quantizer (PQ) of HDR10. HLG, which iPhones use, is
# designed for standard displays too and needs no tone mapping.
PQ_TRANSFER_CHARACTERISTIC = 16
_TARGET_WHITE_LEVEL = 200
_MAX_GAIN = 6


def _build_pq_lookup_table() -> UInt8Array:
    """Return the 8-bit map from PQ (SMPTE ST 2084) to gamma 2.4, with 400 nits as white.

    FFmpeg's own tone mapping costs more than pose estimation.
    """
    power = np.linspace(0, 1, 256) ** (1 / 78.84375)
    nits = 1e4 * ((power - 0.8359375).clip(0) / (18.8515625 - 18.6875 * power)) ** 6.27739
    return np.asarray(255 * (nits / 400).clip(0, 1) ** (1 / 2.4) + 0.5, np.uint8)


_PQ_LOOKUP_TABLE = _build_pq_lookup_table()


def tone_map_pq(rgb: UInt8Array) -> UInt8Array:
    """Convert the PQ-encoded image `rgb` to standard dynamic range."""
    return np.asarray(cv2.LUT(rgb, _PQ_LOOKUP_TABLE), np.uint8)


def normalize_brightness(rgb: UInt8Array) -> UInt8Array:
    """Amplify a dark `rgb`, up to `_MAX_GAIN`, so its 99th percentile is `_TARGET_WHITE_LEVEL`."""
    samples = rgb[::24, ::24].ravel()
    white_level = int(np.sort(samples, kind="stable")[len(samples) * 99 // 100])
    if white_level >= _TARGET_WHITE_LEVEL:
        return rgb
    gain = _TARGET_WHITE_LEVEL / max(white_level, _TARGET_WHITE_LEVEL / _MAX_GAIN)
    return np.asarray(cv2.convertScaleAbs(rgb, alpha=gain), np.uint8)
