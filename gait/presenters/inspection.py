"""Present the result of an advanced-mode inspection."""

from gait.models import Inspection, TrainedModel
from gait.models.gait_type_names import get_gait_type_name
from gait.presenters.feature_maps import build_feature_map_context


def get_class_names(inspection: Inspection) -> dict[str, object]:
    """Return the display name of each class label, in order of descending probability.

    A research network's labels are not gait types, so they are shown unchanged.
    """
    probabilities = inspection.found.get("probabilities", {})
    has_gait_types = not inspection.model or inspection.model.kind == TrainedModel.Kind.WALKS
    labels = sorted(probabilities, key=lambda label: -probabilities[label])
    return {label: get_gait_type_name(label) if has_gait_types else label for label in labels}


def build_inspection_context(inspection: Inspection, channel: str) -> dict[str, object]:
    """Return the template context for `inspection`. `channel` is the raw query parameter."""
    result = inspection.found
    class_names = get_class_names(inspection)
    context: dict[str, object] = {
        "inspection": inspection,
        "patient": inspection.assessment and inspection.assessment.recording.patient,
        "result": result,
        "target_class_name": class_names.get(inspection.label),
        "untrained_type_names": [
            get_gait_type_name(label) for label in result.get("untrained_classes", ())
        ],
        "probabilities": [
            (name, round(100 * result["probabilities"][label]))
            for label, name in class_names.items()
        ],
    }
    if result and not inspection.is_waiting and not inspection.problem:
        context |= build_feature_map_context(bytes(inspection.feature_maps), channel)
    return context
