"""Test-retest repeatability between a subject's two recordings, one in each direction."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from ml.evaluation.measures.results import AnalyzedRecording
from ml.evaluation.tables import Table, format_count, join_columns
from ml.measures.interval import Measure

_MIN_SUBJECT_COUNT = 4

RetestPairs = dict[str, dict[str, list[tuple[float, float]]]]
"""By measure key template, then by subject ID: the (first, second) values, one pair a side."""


def get_retest_pairs(results: Iterable[AnalyzedRecording]) -> RetestPairs:
    pairs: RetestPairs = defaultdict(lambda: defaultdict(list))
    for subject_id, key_template, first, second in _pair_measures(results):
        pairs[key_template][subject_id].append((first.value, second.value))
    return pairs


def compute_mdc95(results: Iterable[AnalyzedRecording]) -> dict[str, dict[str, float]]:
    """Return each measure's minimal detectable change (MDC95), as repeatability.json stores it.

    It is 1.96 times the root mean square difference, so it includes any bias between directions.
    """
    changes = {}
    for key_template, pairs_by_subject in sorted(get_retest_pairs(results).items()):
        if len(pairs_by_subject) >= _MIN_SUBJECT_COUNT:
            differences = np.diff(np.concatenate(list(pairs_by_subject.values())))
            mdc95 = float(1.96 * np.sqrt(np.mean(differences**2)))
            changes[key_template] = {"mdc95": round(mdc95, 3), "people": len(pairs_by_subject)}
    return changes


def build_repeatability_table(groups: dict[str, list[AnalyzedRecording]]) -> Table:
    """Tabulate each group's MDC95, and how often the two margins cover the retest difference.

    That coverage checks the intervals on real angles.
    """
    columns = {}
    for name, results in groups.items():
        changes = compute_mdc95(results)
        is_covered = defaultdict(list)
        for _, key_template, first, second in _pair_measures(results):
            combined_margin = np.hypot(first.margin, second.margin)
            is_covered[key_template].append(abs(first.value - second.value) <= combined_margin)
        column = {"people": str(changes["cadence_spm"]["people"])}
        for key_template, change in changes.items():
            coverage = format_count(is_covered[key_template])
            column[key_template.replace("_{side}", "")] = f"{change['mdc95']:.3g}; {coverage}"
        columns[name] = column
    return join_columns(columns)


def _pair_measures(
    results: Iterable[AnalyzedRecording],
) -> Iterator[tuple[str, str, Measure, Measure]]:
    """Yield (subject ID, key template, first, second) from each subject's first two analyses."""
    measures_by_subject = defaultdict(list)
    for result in sorted(results, key=lambda result: result.recording.name):
        if result.analysis:
            measures_by_subject[result.recording.subject_id].append(result.analysis.measures)
    for subject_id, measure_sets in measures_by_subject.items():
        if len(measure_sets) < 2:
            continue
        first, second = measure_sets[:2]
        for key in sorted(first.keys() & second.keys()):
            yield subject_id, re.sub("left|right", "{side}", key), first[key], second[key]
