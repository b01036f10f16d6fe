"""Sample training cycles by class and then by subject, so that long recordings do not dominate."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from ml.core.arrays import FloatArray
from ml.core.gait_type import CLASSES
from ml.segmentation.kinematics import ARM, UPPER_BODY
from ml.training.augmentation import augment_cycles
from ml.training.examples import Example
from ml.training.pathology import simulate_pathology

# By class: the fraction of cycles that are real and not simulated. There are few patients, so with
# higher fractions the networks overfit to those individuals.
_REAL_FRACTIONS = {"normal": 0.65, "scissor": 0.08, "propulsive": 0.2, "other": 0.33}
# Sampling weights, 1 by default. A false positive on a healthy subject is the costlier error, and
# classes with real data have more variation to learn.
_CLASS_WEIGHTS = {"normal": 2.5, "propulsive": 1.6, "other": 2}
_LEGS_ONLY_FRACTION = 0.25


class PretrainingSampler:
    """Samples a mixture of real and simulated gait cycles.

    Simulated pathologies have a severity between `min_severity` and 1.
    """

    def __init__(
        self, examples: Sequence[Example], rng: Generator, min_severity: float = 0
    ) -> None:
        self._rng = rng
        self._min_severity = min_severity
        groups: dict[tuple[str, bool], dict[str, list[FloatArray]]] = defaultdict(dict)
        for example in examples:
            # Arms are lost mostly under patients' clothing, so missing arms would leak the class.
            usable_cycles = [
                cycle_angles
                for cycle_angles in example.segment_angles
                if example.is_legs_only or has_arm_angles(cycle_angles)
            ]
            if example.target_class and usable_cycles:
                cycles_by_subject = groups[example.target_class, example.is_legs_only]
                cycles_by_subject.setdefault(example.subject_id, []).extend(usable_cycles)
        # By (class, is_legs_only): one list of cycles for each subject.
        self._pools = {key: list(group.values()) for key, group in groups.items()}

    def sample_batch(self, batch_size: int) -> tuple[FloatArray, FloatArray]:
        """Return augmented segment angles and their one-hot targets."""
        weights = np.array([_CLASS_WEIGHTS.get(label, 1) for label in CLASSES])
        class_indices = self._rng.choice(len(CLASSES), batch_size, p=weights / weights.sum())
        angles = np.array([self._sample_class_cycle(CLASSES[index]) for index in class_indices])
        targets = np.eye(len(CLASSES), dtype=np.float32)[class_indices]
        return augment_cycles(angles, self._rng), targets

    def _sample_class_cycle(self, label: str) -> FloatArray:
        has_real_data = any(pool_label == label for pool_label, _ in self._pools)
        if has_real_data and self._rng.random() < _REAL_FRACTIONS[label]:
            return self._sample_real_cycle(label)
        severity = self._rng.uniform(0 if label == "normal" else self._min_severity, 1)
        return simulate_pathology(self._sample_real_cycle("normal"), label, severity, self._rng)

    def _sample_real_cycle(self, label: str) -> FloatArray:
        has_whole_body = (label, False) in self._pools
        has_legs_only = (label, True) in self._pools
        if has_whole_body and (not has_legs_only or self._rng.random() > _LEGS_ONLY_FRACTION):
            return self._sample_pool(label, is_legs_only=False)
        # Complete a legs-only cycle with the upper body of a cycle of the same class.
        cycle_angles = self._sample_pool(label, is_legs_only=True).copy()
        if has_whole_body:
            donor_angles = self._sample_pool(label, is_legs_only=False)
        else:
            healthy_angles = self._sample_pool("normal", is_legs_only=False)
            donor_angles = simulate_pathology(healthy_angles, label, 0.5, self._rng)
        cycle_angles[:, UPPER_BODY] = donor_angles[:, UPPER_BODY]
        return cycle_angles

    def _sample_pool(self, label: str, *, is_legs_only: bool) -> FloatArray:
        return sample_cycle(self._pools[label, is_legs_only], self._rng)


def sample_cycle(cycles_by_subject: list[list[FloatArray]], rng: Generator) -> FloatArray:
    """Choose a subject uniformly, and then one of that subject's cycles."""
    cycles = cycles_by_subject[rng.integers(len(cycles_by_subject))]
    return cycles[rng.integers(len(cycles))]


def has_arm_angles(cycle_angles: FloatArray) -> bool:
    """Return whether the arm was tracked in every phase of one cycle's segment angles."""
    return bool(np.isfinite(cycle_angles[:, ARM]).all())
