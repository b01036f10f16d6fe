"""The explanation of an assessment's predicted gait type, as its page shows it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from gait.models import Assessment, TrainedModel
from gait.models.gait_type_names import get_gait_type_name
from gait.presenters.gait_types import NETWORK_NAMES
from ml.classifier.model_card import load_model_card
from ml.core.gait_type import CLASSES, AbstentionReason, GaitType
from ml.measures.labels import Reading

_REGION_NAMES = {
    "trunk": _("Trunk and head"),
    "arm": _("Near arm"),
    "thighs": _("Thighs"),
    "shanks": _("Lower legs"),
    "feet": _("Feet"),
}
_OBSERVED_TEXTS = {"low": _("low"), "usual": _("as usual"), "high": _("high")}
_EXPECTED_TEXTS = {
    "low": _("This type has it low."),
    "usual": _("This type has it as usual."),
    "high": _("This type has it high."),
}


@dataclass(frozen=True)
class SignRow:
    """A clinical sign: where a measure lies, and where the gait type predicts that it lies."""

    reading: Reading
    observed: Promise
    expected: Promise


def build_explanation_context(
    assessment: Assessment, readings: Sequence[Reading]
) -> dict[str, object]:
    """Return the template context with the probabilities, signs and attention by body region."""
    gait_type = assessment.predicted_gait_type
    readings_by_key = {reading.key: reading for reading in readings}

    def build_sign_rows(*, agrees: bool) -> list[SignRow]:
        return [
            SignRow(
                readings_by_key[sign["measure"]],
                _OBSERVED_TEXTS[sign["found"]],
                _EXPECTED_TEXTS[sign["expected"]],
            )
            for sign in assessment.explanation.get("signs", ())
            if sign["agrees"] == agrees
        ]

    attention = assessment.explanation.get("attention", {})
    cycle_counts = gait_type.cycle_counts
    return {
        "probabilities": _rank_as_percentages(gait_type.probabilities, get_gait_type_name),
        "is_unfamiliar": gait_type.abstention_reason == AbstentionReason.OUT_OF_DISTRIBUTION,
        "model_url": _get_model_card_url(assessment.versions.get("classifier")),
        "has_signs": bool(gait_type.probabilities) and gait_type.top_label in CLASSES,
        "attention": _rank_as_percentages(attention, _REGION_NAMES.get),
        "signs_for": build_sign_rows(agrees=True),
        "signs_against": build_sign_rows(agrees=False),
        "contributions": _build_contribution_rows(gait_type),
        "cycles": sum(cycle_counts.values()),
        "agreeing_cycles": cycle_counts and cycle_counts.get(gait_type.top_label, 0),
    }


def _build_contribution_rows(gait_type: GaitType) -> list[tuple[Promise, int, object, int]]:
    """Return each network's name, ensemble weight (%), top gait type and its probability (%)."""
    rows: list[tuple[Promise, int, object, int]] = []
    # In the order of `NETWORK_NAMES`, because JSONB does not preserve the order of keys.
    for network, network_name in NETWORK_NAMES.items():
        if contribution := gait_type.contributions.get(network):
            ranking = _rank_as_percentages(contribution["probabilities"], get_gait_type_name)
            rows.append((network_name, round(100 * contribution["weight"]), *ranking[0]))
    return rows


def _get_model_card_url(classifier_version: str | None) -> str | None:
    """Return the URL of the model card, or None for an earlier release's pretrained model."""
    if classifier_version == load_model_card()["version"]:
        return reverse("gait:pretrained_model_card")
    model = TrainedModel.objects.filter(version=classifier_version).only("pk").first()
    return model.get_absolute_url() if model else None


def _rank_as_percentages(
    fractions: Mapping[str, float], get_name: Callable[[str], object]
) -> list[tuple[object, int]]:
    """Return the display name and percentage of each key, largest first."""
    ranked_keys = sorted(fractions, key=lambda key: -fractions[key])
    return [(get_name(key), round(100 * fractions[key])) for key in ranked_keys]
