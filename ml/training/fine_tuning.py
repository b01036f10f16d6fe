"""Fine-tune the pretrained classifier on a clinic's recordings and gait types.

To prevent catastrophic forgetting, only half of each batch is the clinic's. The other half is
replay data: healthy cycles with each pretrained gait type simulated on them, whose targets are the
pretrained model's predictions (learning without forgetting).
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import keras
import numpy as np
from numpy.random import Generator
from scipy.special import softmax

from ml.classifier.classifier import Classifier
from ml.classifier.inputs import FEATURE_EXTRACTORS, preprocess_images
from ml.classifier.network import Network
from ml.classifier.out_of_distribution import (
    OutOfDistributionDetector,
    compute_angle_descriptors,
    compute_image_descriptors,
)
from ml.classifier.segment_angles import compute_cycle_angles
from ml.core.arrays import FloatArray
from ml.core.gait_type import CLASSES
from ml.energy_images.sei import compute_cycle_seis
from ml.pipeline.walk import find_walk
from ml.pose.track import PoseTrack
from ml.synthetic.motion import SyntheticGait
from ml.training.augmentation import augment_cycles
from ml.training.loop import LABEL_SMOOTHING, Batch, TrainingJob, run_training_loop
from ml.training.out_of_distribution import fit_ood_detector
from ml.training.pathology import simulate_pathology
from ml.training.reviewed_recording import ReviewedRecording
from ml.training.sampling import has_arm_angles, sample_cycle

STEP_COUNT_RANGE = (200, 2000)
LEARNING_RATES = {"sei": 0.0003, "measures": 0.002, "curves": 0.002}
"""By the name of each network that is fine-tuned."""
UNTRAINED_CLASS_LOGIT = -30
"""The constant output of a network for a class that it is not trained on."""
HALF_BATCH_SIZE = 16
"""The number of clinic cycles, and also of replay cycles, in a batch of images."""
_FEATURE_BATCH_SIZE_FACTOR = 4
_STEPS_PER_PATIENT = 10
_MIN_OOD_SAMPLE_SIZE = 50


class FineTuningSampler:
    """Samples augmented gait cycles from a clinic's recordings, and replay cycles."""

    def __init__(
        self, recordings: Sequence[ReviewedRecording], classes: Sequence[str], rng: Generator
    ) -> None:
        self._classes = classes
        self._rng = rng
        # By label, then by patient ID.
        self._cycles: dict[str, dict[str, list[FloatArray]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for recording in recordings:
            self._cycles[recording.label][recording.patient_id].extend(recording.segment_angles)
        # A clinic may have no healthy recordings, so a synthetic subject is always included.
        self._healthy_cycles = [_generate_healthy_cycles()]
        for patient_cycles in self._cycles.get("normal", {}).values():
            if whole_body_cycles := list(filter(has_arm_angles, patient_cycles)):
                self._healthy_cycles.append(whole_body_cycles)

    def sample_clinic_batch(self, batch_size: int) -> tuple[FloatArray, FloatArray]:
        """Return segment angles and label-smoothed targets.

        Sampling is uniform over labels and then over patients, so that none outweighs the rest.
        """
        labels = self._rng.choice(sorted(self._cycles), batch_size).tolist()
        cycles = [sample_cycle(list(self._cycles[label].values()), self._rng) for label in labels]
        one_hot = np.eye(len(self._classes))[[self._classes.index(label) for label in labels]]
        targets = (1 - LABEL_SMOOTHING) * one_hot + LABEL_SMOOTHING / len(self._classes)
        return augment_cycles(np.array(cycles), self._rng), targets

    def sample_replay_batch(self, batch_size: int) -> FloatArray:
        """Return the segment angles of simulated cycles of the pretrained gait types."""
        cycles = []
        for label in self._rng.choice(["normal", *CLASSES], batch_size).tolist():
            healthy_cycle = sample_cycle(self._healthy_cycles, self._rng)
            severity = self._rng.random()
            cycles.append(simulate_pathology(healthy_cycle, label, severity, self._rng))
        return augment_cycles(np.array(cycles), self._rng)


def fine_tune_classifier(
    pretrained_model: Classifier,
    recordings: Sequence[ReviewedRecording],
    *,
    seed: int = 0,
    report_progress: Callable[[float], None] | None = None,
) -> Classifier:
    """Return a copy of `pretrained_model` fine-tuned on `recordings`.

    Labels that `pretrained_model` lacks become new classes. `report_progress` receives the
    completed fraction after each step.
    """
    patient_count = len({recording.patient_id for recording in recordings})
    step_count = int(np.clip(_STEPS_PER_PATIENT * patient_count, *STEP_COUNT_RANGE))
    keras.utils.set_random_seed(seed)
    rng = np.random.default_rng(seed)
    labels = {recording.label for recording in recordings}
    added_classes = sorted(labels - set(pretrained_model.classes))
    added_count = len(added_classes)
    classes = (*pretrained_model.classes, *added_classes)
    sampler = FineTuningSampler(recordings, classes, rng)

    jobs = {}
    for name, learning_rate in LEARNING_RATES.items():
        teacher = pretrained_model.get_network(name)
        student = _build_student(teacher, added_count, learning_rate, step_count)
        jobs[name] = TrainingJob(student, _generate_batches(name, sampler, teacher, added_count))
    run_training_loop(list(jobs.values()), step_count, report_progress)

    networks = {name: Network(job.network.get_weights()) for name, job in jobs.items()}
    networks["gei"] = add_output_classes(
        pretrained_model.get_network("gei"), added_count, UNTRAINED_CLASS_LOGIT
    )
    clinic_angles, _ = sampler.sample_clinic_batch(max(step_count, _MIN_OOD_SAMPLE_SIZE))
    ood_detectors = _extend_ood_detectors(pretrained_model, clinic_angles, rng)
    return Classifier(
        networks.__getitem__, pretrained_model.calibration, ood_detectors, classes=classes
    )


def add_output_classes(network: Network, added_count: int, bias: float) -> Network:
    """Return `network` with `added_count` more outputs, each with a zero kernel and `bias`."""
    *hidden_weights, kernel, biases = network.weights
    padded_kernel = np.pad(kernel, ((0, 0), (0, added_count)))
    padded_biases = np.pad(biases, (0, added_count), constant_values=bias)
    return Network([*hidden_weights, padded_kernel, padded_biases])


def _build_student(
    teacher: Network, added_count: int, learning_rate: float, step_count: int
) -> keras.Model:
    student = add_output_classes(teacher, added_count, 0).keras_model
    for layer in student.layers:
        # Freeze batch normalization: a few patients' statistics would replace the pretrained ones.
        layer.trainable = not isinstance(layer, keras.layers.BatchNormalization)
    schedule = keras.optimizers.schedules.CosineDecay(learning_rate, step_count)
    loss = keras.losses.CategoricalCrossentropy(from_logits=True)
    student.compile(keras.optimizers.Nadam(schedule), loss)
    return student


def _generate_batches(
    network_name: str, sampler: FineTuningSampler, teacher: Network, added_count: int
) -> Iterator[Batch]:
    extract_features = FEATURE_EXTRACTORS.get(network_name)
    half_batch_size = HALF_BATCH_SIZE * (_FEATURE_BATCH_SIZE_FACTOR if extract_features else 1)
    compute_inputs = extract_features or _compute_sei_inputs
    while True:
        clinic_angles, clinic_targets = sampler.sample_clinic_batch(half_batch_size)
        replay_angles = sampler.sample_replay_batch(half_batch_size)
        inputs = compute_inputs(np.concatenate([clinic_angles, replay_angles]))
        teacher_probabilities = softmax(teacher(inputs[half_batch_size:]), axis=1)
        replay_targets = np.pad(teacher_probabilities, ((0, 0), (0, added_count)))
        yield Batch(inputs, np.concatenate([clinic_targets, replay_targets]))


def _compute_sei_inputs(segment_angles: FloatArray) -> FloatArray:
    return preprocess_images(compute_cycle_seis(segment_angles))


def _extend_ood_detectors(
    pretrained_model: Classifier, clinic_angles: FloatArray, rng: Generator
) -> dict[str, OutOfDistributionDetector]:
    """Add prototypes of the clinic's cycles, so that they count as in-distribution."""
    detectors = dict(pretrained_model.ood_detectors)
    descriptors_by_detector = {
        "walk": compute_angle_descriptors(clinic_angles),
        "sei": compute_image_descriptors(compute_cycle_seis(clinic_angles)),
    }
    for name, descriptors in descriptors_by_detector.items():
        added_prototypes = fit_ood_detector(name, descriptors, rng).prototypes
        prototypes = np.vstack([detectors[name].prototypes, added_prototypes])
        detectors[name] = replace(detectors[name], prototypes=prototypes)
    return detectors


def _generate_healthy_cycles() -> list[FloatArray]:
    times_s = np.arange(0, 5, 1 / 30)
    points_px = SyntheticGait().compute_points(times_s) * (300, -300) + 1000
    walk = find_walk([PoseTrack("drawn", times_s, points_px)])
    return [compute_cycle_angles(cycle) for cycle in walk.cycles]
