"""The model card: a model's calibration, training details and evaluation results."""

import json
from functools import cache
from pathlib import Path
from typing import Any

PRETRAINED_MODEL_DIRECTORY = Path(__file__).with_name("pretrained")
CARD_FILE_NAME = "card.json"
TYPICAL_SEI_FILE_NAME = "typical_sei.png"
FORMAT_VERSION = 2

ModelCard = dict[str, Any]


@cache
def load_model_card(model_directory: Path = PRETRAINED_MODEL_DIRECTORY) -> ModelCard:
    card: ModelCard = json.loads((model_directory / CARD_FILE_NAME).read_bytes())
    if card["format_version"] != FORMAT_VERSION:
        raise ValueError(
            f"Unsupported format_version {card['format_version']} in {model_directory}: "
            f"expected {FORMAT_VERSION}"
        )
    return card


def get_evidence_levels(card: ModelCard) -> dict[str, str]:
    """Return each class's `EvidenceLevel` value."""
    return {label: evidence["level"] for label, evidence in card["evidence"].items()}
