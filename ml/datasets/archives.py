"""Read images from a tar archive without extracting it."""

import tarfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import cv2
import numpy as np

from ml.core.arrays import UInt8Array


def read_archive_images(archive_path: Path) -> Iterator[tuple[PurePosixPath, UInt8Array]]:
    """Yield the member path and grayscale pixels of each PNG file, in archive order."""
    with tarfile.open(archive_path) as archive:
        for member in archive:
            if member.name.endswith(".png") and (file := archive.extractfile(member)):
                pixels = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_GRAYSCALE)
                yield PurePosixPath(member.name), np.asarray(pixels, np.uint8)
