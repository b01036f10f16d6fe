"""Each measure's minimal detectable change (MDC95) between two recordings of a stable patient.

`gait-portal validate --out` measures it and writes repeatability.json.
"""

import json
from functools import cache
from pathlib import Path

from ml.measures.units import get_metric_conversion
from ml.pose.skeleton import Side

REPEATABILITY_PATH = Path(__file__).with_name("repeatability.json")


@cache
def get_minimal_detectable_changes(height_cm: float | None) -> dict[str, float]:
    """Return the MDC95 by measure key, in its unit. A measure with too few retests is absent."""
    changes = {}
    for key_template, entry in json.loads(REPEATABILITY_PATH.read_bytes()).items():
        for side in Side:
            key, factor = get_metric_conversion(key_template.format(side=side), height_cm)
            changes[key] = entry["mdc95"] * factor
    return changes
