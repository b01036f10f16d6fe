"""Convert distances from percent of body height, in which they are measured, to meters."""

from collections.abc import Mapping

from ml.measures.interval import Measure

_METRIC_SUFFIXES = {"_pct_height": "_m", "_pct_height_per_s": "_mps"}


def convert_to_meters(
    measures: Mapping[str, Measure], height_cm: float | None
) -> dict[str, Measure]:
    """Return `measures` with metric distances and keys, or unchanged if `height_cm` is None."""
    converted = {}
    for key, measure in measures.items():
        metric_key, factor = get_metric_conversion(key, height_cm)
        converted[metric_key] = measure.scale(factor)
    return converted


def get_metric_conversion(key: str, height_cm: float | None) -> tuple[str, float]:
    """Return the metric key and the conversion factor, or `key` and 1 if none applies."""
    for relative_suffix, metric_suffix in _METRIC_SUFFIXES.items():
        if height_cm and key.endswith(relative_suffix):
            return key.removesuffix(relative_suffix) + metric_suffix, height_cm / 10**4
    return key, 1
