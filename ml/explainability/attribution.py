"""Saliency and Grad-CAM attribution maps, computed with tf-keras-vis."""

import warnings
from math import ceil

import keras
import numpy as np
from keras import KerasTensor
from scipy.ndimage import gaussian_filter, map_coordinates
from tf_keras_vis.layercam import Layercam
from tf_keras_vis.saliency import Saliency

from ml.classifier.inputs import preprocess_images
from ml.core.arrays import FloatArray
from ml.energy_images.alignment import resize_square
from ml.explainability.explanation import Explanation
from ml.explainability.regions import (
    compute_band_regions,
    compute_region_fractions,
    compute_skeleton_regions,
)
from ml.pose.silhouette import IMAGE_SIZE_PX

_MAX_CYCLE_COUNT = 8
# As a fraction of the image size.
_SALIENCY_BLUR_SIGMA = 2 / IMAGE_SIZE_PX


def explain_prediction(
    network: keras.Model,
    images: FloatArray,
    class_index: int,
    segment_angles: FloatArray | None = None,
) -> Explanation:
    """Explain the logit at `class_index` for `images`, which hold one energy image a cycle.

    Cycles are classified separately, so a subsample is explained separately and the maps are
    averaged. `segment_angles` locate the body regions; without them, height bands are used.
    """
    subsample = slice(None, None, ceil(len(images) / _MAX_CYCLE_COUNT))
    mean_image = images.mean(axis=0)
    if segment_angles is None:
        regions = compute_band_regions(mean_image)
    else:
        regions = compute_skeleton_regions(segment_angles[subsample])
    raw_saliency, saliency, grad_cam = compute_attribution_maps(
        network, preprocess_images(images[subsample]), class_index
    )
    return Explanation(
        mean_image, saliency, grad_cam, compute_region_fractions(raw_saliency, regions)
    )


def compute_attribution_maps(
    network: keras.Model, inputs: FloatArray, class_index: int
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return the raw saliency, the smoothed saliency and Grad-CAM, averaged over `inputs`."""

    def compute_score(logits: KerasTensor) -> KerasTensor:
        # Subtract the mean, because a shift common to all logits changes no probability.
        return logits[:, class_index] - keras.ops.mean(logits, axis=1)

    # tf-keras-vis passes Keras the single input in a list, which works but warns on every call.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The structure of `inputs`")
        input_gradients = Saliency(network, clone=False)(compute_score, inputs)
        # Grad-CAM's spatial mean of the gradients suits a network with global pooling. This network
        # flattens, so each cell keeps its own gradient: Layercam with an identity modifier.
        activation_maps = Layercam(network, clone=False)(
            compute_score,
            inputs,
            penultimate_layer=_find_last_spatial_layer(network),
            seek_penultimate_conv_layer=False,
            gradient_modifier=lambda gradients: gradients,
            expand_cam=False,
        )
    # Multiply by the input and blur: raw gradients are largest on the empty background, and have
    # checkerboard artifacts from the strided convolutions.
    raw_saliency = np.mean(input_gradients * inputs[..., 0], axis=0)
    size_px = len(raw_saliency)
    upsample = _upsample_to_receptive_fields if network.name == "gait-cnn" else resize_square
    grad_cam = upsample(np.mean(activation_maps, axis=0), size_px)
    return raw_saliency, gaussian_filter(raw_saliency, _SALIENCY_BLUR_SIGMA * size_px), grad_cam


def _find_last_spatial_layer(network: keras.Model) -> int:
    """Return the index of the last layer whose feature maps are larger than 1 by 1."""
    shapes = (layer.output.shape for layer in network.layers)
    return max(index for index, shape in enumerate(shapes) if len(shape) == 4 and shape[1] > 1)


def _upsample_to_receptive_fields(activation_map: FloatArray, size_px: int) -> FloatArray:
    """Upsample `activation_map` to `size_px`, centering each cell on its receptive field.

    "Same" padding at stride 2 pads only the bottom and right edges, so a receptive field is
    centered on its cell's last pixel. A plain resize would move the map up to 31 px up and left.
    """
    cell_size_px = size_px / len(activation_map)
    coordinates = (np.arange(size_px) + 1) / cell_size_px - 1
    grid = np.meshgrid(coordinates, coordinates, indexing="ij")
    return map_coordinates(activation_map, grid, order=1, mode="nearest")
