"""Descriptions of the gait types, for clinicians and for patients."""

from dataclasses import dataclass

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from gait.models import ClinicType
from gait.models.gait_type_names import get_clinic_type, get_gait_type_name
from ml.core.gait_type import (
    BOTH_SIDES,
    CLASSES,
    UNCERTAIN,
    AbstentionReason,
    EvidenceLevel,
    GaitType,
)
from ml.pose.skeleton import Side

NETWORK_NAMES = {
    "sei": _("Skeleton image (gait-cnn)"),
    "measures": _("Measures"),
    "curves": _("Joint curves"),
    "together": _("All together"),
}
_CLINICIAN_DESCRIPTIONS = {
    "normal": _(
        "Most like the healthy walks that the model knows. That does not rule out mild disease."
    ),
    "scissor": _(
        "Both legs stiff, and bent or on the toes. A side view does not show them crossing."
    ),
    "spastic": _(
        "One leg swings stiffly and lands flat or toe first, and that arm may be held still."
    ),
    "steppage": _("A dropped foot, cleared by lifting the knee high."),
    "propulsive": _(
        "Short, flat steps with little arm swing, often stooped. "
        "Other causes of short steps, such as painful knees, can look the same."
    ),
    "other": _("Abnormal, but none of the four named types. A limp or painful knees, for example."),
    "uncertain": _("The model cannot name a type for this walk."),
}
# Shown only after a clinician has released the review.
_PATIENT_DESCRIPTIONS = {
    "normal": _("Your way of walking looks like that of most healthy adults."),
    "scissor": _("Both legs move stiffly, with bent knees or on the toes."),
    "spastic": _("One leg swings stiffly."),
    "steppage": _("You lift the knee high so that the foot clears the floor."),
    "propulsive": _("You take short, flat steps, with little swing in the arms."),
    "other": _("Your walk differs from the usual, but fits none of the named patterns."),
    "uncertain": _("No pattern could be named from this video."),
}
_ABSTENTION_TEXTS: dict[str | None, Promise] = {
    AbstentionReason.LOW_CONFIDENCE: _("No type is likelier than all the others together."),
    AbstentionReason.CYCLES_DISAGREE: _(
        "Its gait cycles point to different types. Watch the whole video."
    ),
    AbstentionReason.OUT_OF_DISTRIBUTION: _(
        "It is unlike every walk that the model was trained on."
    ),
}
_SIDE_NAMES: dict[str | None, Promise] = {
    Side.LEFT: _("left"),
    Side.RIGHT: _("right"),
    BOTH_SIDES: _("both sides"),
}


@dataclass(frozen=True)
class GaitTypeDescription:
    """A predicted gait type as text for clinicians."""

    title: str
    pattern: str
    evidence: Promise | None
    needs_confirmation: bool
    """Whether a clinician must confirm the type, which has not been validated on people."""


def get_patient_description(label: str) -> str:
    """Return the plain-language description of the gait type `label`."""
    return str(_PATIENT_DESCRIPTIONS.get(label) or get_clinic_type(label)["plain_words"])


def get_selectable_gait_types(*extra_labels: str) -> dict[str, str]:
    """Return the name of each gait type that a review may select, and of `extra_labels`."""
    clinic_labels = ClinicType.objects.filter(is_offered=True).values_list("code", flat=True)
    labels = [*CLASSES, *clinic_labels, *filter(None, extra_labels), UNCERTAIN]
    return {label: get_gait_type_name(label) for label in labels}


def describe_gait_type(prediction: GaitType) -> GaitTypeDescription:
    label = prediction.label
    name = get_gait_type_name(label)
    if prediction.needs_confirmation:
        name = _("%(type)s pattern") % {"type": name}
    side_name = _SIDE_NAMES.get(prediction.side)
    description = _CLINICIAN_DESCRIPTIONS.get(label) or get_clinic_type(label)["description"]
    abstention_text = _ABSTENTION_TEXTS.get(prediction.abstention_reason)
    return GaitTypeDescription(
        title=", ".join(map(str, filter(None, (name, side_name)))),
        pattern=" ".join(map(str, filter(None, (description, abstention_text)))),
        evidence=get_evidence_name(label, prediction.evidence),
        needs_confirmation=prediction.needs_confirmation,
    )


def get_evidence_name(label: str, level: str | None) -> Promise | None:
    """Return the display name of the evidence `level` for the gait type `label`, if it has one."""
    names: dict[str | None, Promise] = {
        EvidenceLevel.REAL: _("Real people") if label == "normal" else _("Real patients"),
        EvidenceLevel.ACTED: _("Acted"),
        EvidenceLevel.SIMULATED: _("Simulated only"),
        EvidenceLevel.UNPROVEN: _("Unproven"),
    }
    return names.get(level)
