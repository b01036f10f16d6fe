"""Format a model card as the tables that `gait-portal train` prints."""

from collections.abc import Iterator

from ml.classifier.model_card import ModelCard
from ml.evaluation.tables import Table, build_confusion_table, format_rate, join_columns

_CONFUSION_TITLES = {
    "cross_validation": "Cross-validation by person",
    "other_sites": "Other sites",
    "pictures": "GEIs",
}


def build_card_tables(card: ModelCard) -> Iterator[tuple[str, Table]]:
    """Yield the title and table of each section of `card`."""
    for key, title in _CONFUSION_TITLES.items():
        yield title, build_confusion_table(card[key])
    yield f"Calibration, {card['reliability']['error']} points off", _build_reliability_table(card)
    yield "Each network alone", join_columns(card["networks"])
    yield "Videos right with the GEI added", join_columns({"count": card["gei_added"]})
    yield "Masking and weight randomisation", join_columns(card["maps"])
    yield "Evidence", _build_evidence_table(card)
    yield "Targets", _build_target_table(card)


def _build_reliability_table(card: ModelCard) -> Table:
    keys = ("walks", "stated", "right")
    return [[*keys], *([row[key] for key in keys] for row in card["reliability"]["bins"])]


def _build_evidence_table(card: ModelCard) -> Table:
    table: Table = [["type", "level", "named"]]
    for label, evidence in card["evidence"].items():
        table.append([label, evidence["level"], format_rate(evidence)])
    table.append(["side", "", format_rate(card["side"])])
    return table


def _build_target_table(card: ModelCard) -> Table:
    table: Table = [["walks", "target", "everyone", "not tuned on", ""]]
    for row in card["targets"]:
        rates = [format_rate(row["everyone"]), format_rate(row["untuned"])]
        table.append([row["name"], row["target"], *rates, "met" if row["met"] else "missed"])
    return table
