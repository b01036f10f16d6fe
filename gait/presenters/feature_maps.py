"""The channel browser that advanced mode shows for a layer's stored feature maps."""

from base64 import b64encode
from io import BytesIO

import numpy as np
from PIL import Image

from ml.core.arrays import UInt8Array

_CHANNELS_PER_PAGE = 64
_THUMBNAIL_SIZE_PX = 64
_MAX_CHANNEL_DIGITS = 8


def build_feature_map_context(npz_content: bytes, channel_parameter: str) -> dict[str, object]:
    """Return the template context for one channel and the thumbnails of its page.

    `channel_parameter` is the 1-based channel number from the query string. A malformed one
    selects the first channel, and one out of range the nearest.
    """
    with np.load(BytesIO(npz_content)) as arrays:
        feature_maps = arrays["maps"]
        min_activations = arrays["low"]
        max_activations = arrays["high"]
    channel_count = len(feature_maps)
    is_number = channel_parameter.isdecimal() and len(channel_parameter) <= _MAX_CHANNEL_DIGITS
    channel_number = int(channel_parameter) if is_number else 1
    channel_index = min(max(channel_number, 1), channel_count) - 1
    page_start = channel_index - channel_index % _CHANNELS_PER_PAGE
    page_stop = min(page_start + _CHANNELS_PER_PAGE, channel_count)
    feature_map = feature_maps[channel_index]
    return {
        "channels": channel_count,
        "cells": feature_maps.shape[1],
        "channel": {
            "number": channel_index + 1,
            "png": _encode_base64_png(feature_map, len(feature_map)),
            "low": float(min_activations[channel_index]),
            "high": float(max_activations[channel_index]),
        },
        "thumbnails": [
            (index + 1, _encode_base64_png(feature_maps[index], _THUMBNAIL_SIZE_PX))
            for index in range(page_start, page_stop)
        ],
        "earlier_channel": page_start - _CHANNELS_PER_PAGE + 1 if page_start else None,
        "later_channel": page_stop + 1 if page_stop < channel_count else None,
    }


def _encode_base64_png(pixels: UInt8Array, max_size_px: int) -> str:
    image = Image.fromarray(pixels)
    image.thumbnail((max_size_px, max_size_px))
    buffer = BytesIO()
    image.save(buffer, "PNG")
    return b64encode(buffer.getvalue()).decode()
