"""Fit the classifier's out-of-distribution (OOD) detectors."""

import numpy as np
from numpy.random import Generator
from scipy.cluster.vq import kmeans2

from ml.classifier.network import to_float16
from ml.classifier.out_of_distribution import OutOfDistributionDetector
from ml.core.arrays import FloatArray

_MAX_PROTOTYPE_COUNT = 300
_DESCRIPTORS_PER_PROTOTYPE = 12
# By detector: the threshold, as a multiple of the 99th percentile of the training distances.
_THRESHOLD_FACTORS = {"walk": 1.3, "sei": 1.25, "gei": 1.3}


def fit_ood_detector(
    name: str, descriptors: FloatArray, rng: Generator
) -> OutOfDistributionDetector:
    """Fit the detector `name`, whose prototypes are the k-means centroids of `descriptors`."""
    prototype_count = min(_MAX_PROTOTYPE_COUNT, 1 + len(descriptors) // _DESCRIPTORS_PER_PROTOTYPE)
    centroids, _ = kmeans2(descriptors, prototype_count, minit="points", rng=rng)
    prototypes = to_float16(centroids).astype(np.float32)
    distances = OutOfDistributionDetector(prototypes, 1).compute_ood_score(descriptors)
    threshold = _THRESHOLD_FACTORS[name] * float(np.quantile(distances, 0.99))
    return OutOfDistributionDetector(prototypes, round(threshold, 4))
