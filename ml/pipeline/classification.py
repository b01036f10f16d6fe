"""The classification stage: predict the gait type, and optionally explain the prediction.

The classifier was trained on adults, so it is not run for a child.
"""

from collections.abc import Callable, Sequence
from threading import Lock

from ml.classifier.classifier import Classifier
from ml.classifier.ensemble import ENSEMBLE
from ml.classifier.serialization import load_classifier
from ml.core.arrays import FloatArray
from ml.core.gait_type import UNCERTAIN, AbstentionReason, GaitType
from ml.core.subject import Subject
from ml.core.version import get_code_version
from ml.energy_images.sei import compute_cycle_seis
from ml.explainability.explanation import Explanation
from ml.pipeline.result import Analysis
from ml.pose.skeleton import Side

ClassifierLoader = Callable[[], Classifier]

_CHILD_GAIT_TYPE = GaitType(UNCERTAIN, {}, abstention_reason=AbstentionReason.CHILD)
_compile_lock = Lock()


def compile_pretrained_classifier() -> None:
    """Load and compile the networks that `classify_cycles` uses, unless that was already done."""
    with _compile_lock:
        classifier = load_classifier()
        for network_name in classifier.calibration[ENSEMBLE].weights:
            classifier.get_network(network_name).compile_graph()


def classify_cycles(
    segment_angles: FloatArray,
    near_sides: Sequence[Side],
    subject: Subject,
    *,
    with_explanation: bool,
    classifier_loader: ClassifierLoader,
) -> Analysis:
    """Return an `Analysis` with only the gait type, the versions, the explanation and the SEI."""
    seis = compute_cycle_seis(segment_angles)
    if subject.is_child:
        return Analysis(_CHILD_GAIT_TYPE, _get_versions(), sei=seis.mean(axis=0))
    classifier = classifier_loader()
    gait_type = classifier.classify_walk(segment_angles, near_sides, seis)
    explanation = None
    if with_explanation:
        explanation = _explain_top_label(classifier, "sei", seis, gait_type, segment_angles)
    return Analysis(gait_type, _get_versions(classifier), explanation, sei=seis.mean(axis=0))


def classify_energy_image(
    image: FloatArray, subject: Subject, *, with_explanation: bool
) -> Analysis:
    """Classify a GEI or an SEI with the pretrained classifier."""
    if subject.is_child:
        return Analysis(_CHILD_GAIT_TYPE, _get_versions())
    classifier = load_classifier()
    gait_type, network_name, aligned_image = classifier.classify_image(image)
    explanation = None
    if with_explanation:
        explanation = _explain_top_label(classifier, network_name, aligned_image[None], gait_type)
    if network_name == "sei":
        return Analysis(gait_type, _get_versions(classifier), explanation, sei=aligned_image)
    return Analysis(gait_type, _get_versions(classifier), explanation, gei=aligned_image)


def _get_versions(classifier: Classifier | None = None) -> dict[str, str]:
    return {"code": get_code_version()} | ({"classifier": classifier.version} if classifier else {})


def _explain_top_label(
    classifier: Classifier,
    network_name: str,
    images: FloatArray,
    gait_type: GaitType,
    segment_angles: FloatArray | None = None,
) -> Explanation:
    # Imported lazily: this is the only stage that needs TensorFlow.
    from ml.explainability.attribution import explain_prediction

    model = classifier.get_network(network_name).trained_subnetwork.keras_model
    class_index = classifier.classes.index(gait_type.top_label)
    return explain_prediction(model, images, class_index, segment_angles)
