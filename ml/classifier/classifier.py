"""The gait type classifier: an ensemble of networks with out-of-distribution (OOD) detection."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import log_softmax

from ml.classifier.ensemble import ENSEMBLE, Calibration, LogProbabilities, combine_predictions
from ml.classifier.inputs import FEATURE_EXTRACTORS, preprocess_images
from ml.classifier.laterality import get_affected_side
from ml.classifier.network import Network
from ml.classifier.out_of_distribution import (
    OutOfDistributionDetector,
    compute_angle_descriptors,
    compute_image_descriptors,
)
from ml.core.arrays import FloatArray
from ml.core.gait_type import CLASSES, EvidenceLevel, GaitType
from ml.energy_images.alignment import align_energy_image, resize_square
from ml.energy_images.sei import compute_cycle_seis
from ml.pose.silhouette import IMAGE_SIZE_PX
from ml.pose.skeleton import Side

# An image is upside down if a vertical flip lowers its OOD score below this fraction.
_UPSIDE_DOWN_SCORE_RATIO = 0.8


@dataclass(frozen=True)
class Classifier:
    """`segment_angles` parameters are [cycle, phase, segment, (near, far)] in degrees."""

    get_network: Callable[[str], Network]
    """`sei`, `measures` and `curves` classify gait cycles; `gei` classifies other tools' GEIs."""
    calibration: Calibration
    ood_detectors: Mapping[str, OutOfDistributionDetector]
    """By input kind: `walk` (segment angles), `sei` and `gei`."""
    evidence: Mapping[str, str] = field(default_factory=dict)
    """Each class's `EvidenceLevel` value."""
    version: str = ""
    classes: tuple[str, ...] = CLASSES

    def classify_walk(
        self, segment_angles: FloatArray, near_sides: Sequence[Side], seis: FloatArray | None = None
    ) -> GaitType:
        """Predict one gait type from all cycles. `seis` are computed if the caller has none."""
        gait_type = combine_predictions(
            self.predict_log_probabilities(segment_angles, seis),
            self.calibration,
            self.classes,
            is_in_distribution=self.is_in_distribution(segment_angles),
        )
        side = get_affected_side(gait_type.label, segment_angles, near_sides)
        return replace(gait_type, side=side, evidence=self.evidence.get(gait_type.label))

    def predict_log_probabilities(
        self, segment_angles: FloatArray, seis: FloatArray | None = None
    ) -> LogProbabilities:
        """Return each ensemble member's uncalibrated log-probabilities for each cycle."""
        images = compute_cycle_seis(segment_angles) if seis is None else seis
        return {"sei": self.predict_image_log_probabilities("sei", images)} | {
            name: log_softmax(self.get_network(name)(extract(segment_angles)), axis=1)
            for name, extract in FEATURE_EXTRACTORS.items()
            if name in self.calibration[ENSEMBLE].weights
        }

    def predict_image_log_probabilities(self, network_name: str, images: FloatArray) -> FloatArray:
        logits = self.get_network(network_name)(preprocess_images(images))
        return np.asarray(log_softmax(logits, axis=1))

    def is_in_distribution(self, segment_angles: FloatArray) -> bool:
        """Return whether the median cycle's OOD score is within the threshold."""
        detector = self.ood_detectors.get("walk")
        if detector is None:
            return True
        ood_scores = detector.compute_ood_score(compute_angle_descriptors(segment_angles))
        return bool(np.median(ood_scores) <= 1)

    def classify_image(self, energy_image: FloatArray) -> tuple[GaitType, str, FloatArray]:
        """Classify `energy_image` as an SEI, or as a GEI if it is out of distribution for SEIs.

        Return the prediction, the network's name, and the aligned image that it classified.
        """
        network_name = "sei"
        image, ood_score = self._orient_image("sei", resize_square(energy_image, IMAGE_SIZE_PX))
        if ood_score > 1:
            network_name = "gei"
            image, ood_score = self._orient_image("gei", align_energy_image(energy_image))
        logits = self.get_network(network_name).trained_subnetwork(preprocess_images(image[None]))
        _, inverted_ood_score = self._orient_image(network_name, image[::-1])
        is_upside_down = inverted_ood_score < _UPSIDE_DOWN_SCORE_RATIO * ood_score
        gait_type = combine_predictions(
            {network_name: log_softmax(logits, axis=1)},
            self.calibration,
            self.get_trained_classes(network_name),
            is_in_distribution=ood_score <= 1 and not is_upside_down,
        )
        # The GEI network was trained only on synthetic bodies, and validated only on healthy gait.
        label = gait_type.label
        is_simulated_only = network_name == "gei" and label in self.evidence and label != "normal"
        evidence = EvidenceLevel.SIMULATED if is_simulated_only else self.evidence.get(label)
        return replace(gait_type, evidence=evidence, cycle_counts={}), network_name, image

    def get_trained_classes(self, network_name: str) -> tuple[str, ...]:
        """Return the prefix of `classes` that the network `network_name` was trained on."""
        return self.classes[: self.get_network(network_name).trained_subnetwork.output_count]

    def _orient_image(self, network_name: str, image: FloatArray) -> tuple[FloatArray, float]:
        """Return `image` or its horizontal flip, whichever has the lower OOD score, and that score.

        Training images face right, so the returned image does too.
        """
        detector = self.ood_detectors.get(network_name)
        if detector is None:
            return image, 0
        orientations = np.array([image, image[:, ::-1]])
        ood_scores = detector.compute_ood_score(compute_image_descriptors(orientations))
        return orientations[ood_scores.argmin()], float(ood_scores.min())
