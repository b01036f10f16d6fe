"""Compare the analysis of real videos with the analysis of each of their `VIDEO_VARIATIONS`."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ml.analysis import analyze
from ml.core.errors import InputRejectedError
from ml.core.subject import Subject
from ml.evaluation.measures.video_variations import VIDEO_VARIATIONS
from ml.evaluation.tables import Table, format_count
from ml.pipeline.result import Analysis
from ml.video.decode import read_frames

# Held-out subjects, in both walking directions. Their heights are unknown, so 170 cm is assumed.
_RECORDING_NAMES = ("014_NM_01", "022_NM_02", "025_NM_01", "028_NM_02")
_SUBJECT = Subject(height_cm=170)
# The measures that get a column, by key prefix.
_DECIMAL_PLACES = {"cadence_spm": 1, "speed_mps": 2, "double_support_pct": 1, "knee_peak": 1}


def build_encoding_robustness_table(data_directory: Path) -> Table:
    """Tabulate each variation's largest differences from the original videos."""
    pairs_by_variation: dict[str, list[tuple[Analysis, Analysis]]] = defaultdict(list)
    for recording_name in _RECORDING_NAMES:
        path = data_directory / f"videos/koa-pd-nm/{recording_name}.MOV"
        original = analyze(path, _SUBJECT)
        frames = list(read_frames(path))
        for name, variation in VIDEO_VARIATIONS.items():
            # Look this up first, so that a variation that is always rejected still gets a row.
            pairs = pairs_by_variation[name]
            with TemporaryDirectory() as directory, suppress(InputRejectedError):
                variant_path = variation.write_video(frames, Path(directory, recording_name))
                pairs.append((original, analyze(variant_path, _SUBJECT)))
    table: Table = [
        ["", "measured", *_DECIMAL_PLACES, "values in the clean interval", "same findings"]
    ]
    table += [[name, *_compare_analyses(pairs)] for name, pairs in pairs_by_variation.items()]
    return table


def _compare_analyses(pairs: list[tuple[Analysis, Analysis]]) -> list[object]:
    """Return one row's cells for `pairs` of the original's and the variant's analyses."""
    comparisons = [
        (key, measure, variant.measures[key].value)
        for original, variant in pairs
        for key, measure in original.measures.items()
        if key in variant.measures
    ]
    max_differences = []
    for prefix, decimal_places in _DECIMAL_PLACES.items():
        differences = [
            abs(value - measure.value)
            for key, measure, value in comparisons
            if key.startswith(prefix)
        ]
        max_differences.append(f"{max(differences, default=0):.{decimal_places}f}")
    return [
        f"{len(pairs)} of {len(_RECORDING_NAMES)}",
        *max_differences,
        format_count(measure.low <= value <= measure.high for _, measure, value in comparisons),
        format_count(original.findings == variant.findings for original, variant in pairs),
    ]
