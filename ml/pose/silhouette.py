"""Size-normalize and center a person's mask, as input to a gait energy image (GEI)."""

import cv2
import numpy as np

from ml.core.arrays import BoolArray, FloatArray

IMAGE_SIZE_PX = 224
_BACKGROUND_LOGIT = -20


def normalize_silhouette(mask: FloatArray) -> BoolArray | None:
    """Scale the positive part of `mask` to fill the height of an `IMAGE_SIZE_PX` square.

    The silhouette is centered on its upper half, whose centroid does not move with the legs.
    Return None if it spans fewer than two rows.
    """
    rows, columns = np.nonzero(mask > 0)
    if len(rows) == 0 or rows[0] == rows[-1]:
        return None
    top = rows[0]
    height = rows[-1] - rows[0] + 1
    center_x = columns[rows < top + height / 2].mean()
    scale = IMAGE_SIZE_PX / height
    affine = np.array([[scale, 0, IMAGE_SIZE_PX / 2 - center_x * scale], [0, scale, -top * scale]])
    size = (IMAGE_SIZE_PX, IMAGE_SIZE_PX)
    return np.asarray(cv2.warpAffine(mask, affine, size, borderValue=(_BACKGROUND_LOGIT,)) > 0)
