"""Present a fine-tuned model's card and its comparison with the active model."""

from collections.abc import Mapping
from typing import Any

from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext_lazy as _

from gait.models.gait_type_names import get_gait_type_name
from gait.presenters.gait_types import get_evidence_name

_OVERALL_RATE_TITLES = {
    "false_alarms": _("Normal walks given a named type"),
    "missed": _("Abnormal walks called normal"),
    "uncertain": _("Uncertain"),
    "right_when_named": _("Right, where it gave an answer"),
}


def build_training_data_context(card: Mapping[str, Any]) -> dict[str, object]:
    """Return each gait type's training counts and evidence, and the types that were omitted."""
    return {
        "omitted_type_names": [get_gait_type_name(label) for label in card["left_out"]],
        "gait_type_rows": [
            (
                get_gait_type_name(label),
                card["taught"].get(label),
                card["evidence"][label],
                get_evidence_name(label, card["evidence"][label]["level"]),
            )
            for label in card["classes"]
        ],
    }


def build_model_comparison_context(comparison: Mapping[str, Any]) -> dict[str, object]:
    """Return rows of (title, active model's rate, candidate's rate) for the stored `comparison`."""
    if not comparison:
        return {}
    active = comparison["active"]
    candidate = comparison["candidate"]
    return {
        "comparison": comparison,
        "compared_at": parse_datetime(comparison["at"]),
        "per_type_rates": [
            (get_gait_type_name(label), active["types"][label], candidate["types"][label])
            for label in sorted(candidate["types"])
        ],
        "overall_rates": [
            (title, active[key], candidate[key]) for key, title in _OVERALL_RATE_TITLES.items()
        ],
    }
