"""Present the pretrained model's card: its training data and its evaluation results."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _

from gait.models.gait_type_names import GAIT_TYPE_NAMES
from gait.presenters.gait_types import NETWORK_NAMES, get_evidence_name
from ml.classifier.model_card import ModelCard

_PREDICTION_NAMES = GAIT_TYPE_NAMES | {"refused": _("Refused")}
# Display names for the labels and identifiers of the data sets. Others are shown unchanged.
_DISPLAY_NAMES = {
    "knee-osteoarthritis": "knee osteoarthritis",
    "cerebral-palsy": "cerebral palsy",
    "parkinson": "Parkinson's",
    "normal": "healthy",
    "antalgic": "painful limp (acted)",
    "lurch": "lurch (acted)",
    "steppage": "steppage (acted)",
    "stiff_legged": "stiff leg (acted)",
    "trendelenburg": "Trendelenburg (acted)",
    "casia-b": "CASIA B",
    "casia-c": "CASIA C",
    "kinect": "Kinect",
    "leuven": "KU Leuven",
    **{name: name.upper() for name in ("cmu", "gavd", "gist", "init", "koa-pd-nm", "kth")},
}
# The title and description of each confusion matrix, by its key in the model card.
_CONFUSION_MATRIX_CAPTIONS = {
    "cross_validation": (
        _("People left out of training"),
        _("Each walk was judged by a model of the same recipe that never saw its person."),
    ),
    "other_sites": (
        _("Other sites"),
        _("Judged by this model. GAVD's angles were estimated from online videos."),
    ),
    "pictures": (
        _("Gait energy images"),
        _("Judged by a network of their own, which has no say in a patient's result."),
    ),
}


def build_model_card_context(card: ModelCard) -> dict[str, object]:
    return {
        "card": card,
        "prediction_names": _PREDICTION_NAMES.values(),
        "evidence_rows": [
            (GAIT_TYPE_NAMES[label], get_evidence_name(label, evidence["level"]), evidence)
            for label, evidence in card["evidence"].items()
        ],
        "network_scores": [
            (NETWORK_NAMES[name], scores) for name, scores in card["networks"].items()
        ],
        "confusion_matrices": [
            (title, description, _build_confusion_rows(card[key]))
            for key, (title, description) in _CONFUSION_MATRIX_CAPTIONS.items()
        ],
        "faithfulness_scores": [
            (_("Saliency"), card["maps"]["saliency"]),
            ("Grad-CAM", card["maps"]["grad_cam"]),
        ],
    }


def _build_confusion_rows(rows: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Return display rows whose `cells` are in the column order of `_PREDICTION_NAMES`."""
    return [
        {
            "true_label": _replace_identifiers(row["truth"]),
            "dataset": _replace_identifiers(row["collection"]),
            "recording_count": row["walks"],
            "subject_count": row["people"],
            "cells": [row["answers"].get(label) for label in _PREDICTION_NAMES],
        }
        for row in rows
    ]


def _replace_identifiers(text: str) -> str:
    return re.sub(r"[\w-]+", lambda match: _DISPLAY_NAMES.get(match[0], match[0]), text)
