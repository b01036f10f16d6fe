"""Build the text tables that the evaluation commands print."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ml.evaluation.metrics import PREDICTED_LABELS

type Table = list[list[object]]
"""Rows of cells. The first row is the header."""

_CONFUSION_KEYS = ("truth", "collection", "people", "walks")


def join_columns(columns: Mapping[str, Mapping[str, object]]) -> Table:
    """Outer-join `columns`, each a mapping from row name to cell, into one table."""
    row_names = dict.fromkeys(name for column in columns.values() for name in column)
    table: Table = [["", *columns]]
    table += [[name, *(column.get(name, "") for column in columns.values())] for name in row_names]
    return table


def format_count(flags: Iterable[object]) -> str:
    """Return how many of `flags` are true, as "3 of 4"."""
    values = [bool(flag) for flag in flags]
    return f"{sum(values)} of {len(values)}"


def format_rate(rate: Mapping[str, int]) -> str:
    """Return a result of `compute_rate` as "3 of 4 (30 to 95%)", or "" if it has no recordings."""
    return "{count} of {walks} ({low} to {high}%)".format(**rate) if rate["walks"] else ""


def build_confusion_table(rows: Sequence[Mapping[str, Any]]) -> Table:
    """Tabulate the counts in a result of `compute_confusion_rows`."""
    table: Table = [[*_CONFUSION_KEYS, *PREDICTED_LABELS]]
    for row in rows:
        counts = [row["answers"].get(label, {}).get("count", "") for label in PREDICTED_LABELS]
        table.append([*map(row.get, _CONFUSION_KEYS), *counts])
    return table
