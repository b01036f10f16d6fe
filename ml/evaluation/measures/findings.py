"""Rates of findings and rejections, by subject group and site."""

from collections import defaultdict
from collections.abc import Sequence

from ml.core.subject import Subject
from ml.evaluation.holdout import is_held_out
from ml.evaluation.measures.results import AnalyzedRecording, analyze_or_none
from ml.evaluation.tables import Table, format_count

# Selects the strictest norms that could apply, since the data sets give no age or height.
_YOUNG_SUBJECT = Subject(height_cm=165, age=25, sex="female")


def build_findings_table(results: Sequence[AnalyzedRecording]) -> Table:
    groups: dict[tuple[str, str, str], list[AnalyzedRecording]] = defaultdict(list)
    for result in results:
        recording = result.recording
        if result.is_healthy:
            severity = "healthy"
        elif recording.disease_stage in ("moderate", "severe"):
            severity = "moderate or severe"
        elif recording.disease_stage:
            severity = "mild"
        else:
            continue
        split = "held out" if is_held_out(recording.subject_id) else "development"
        groups[split, severity, recording.collection].append(result)
    table: Table = [["people", "walks", "site", "refused", "with a finding", "if taken as young"]]
    for group_key, group in sorted(groups.items(), key=lambda item: item[0][0] != "held out"):
        young_analyses = (
            analyze_or_none(result.recording.tracks, _YOUNG_SUBJECT) for result in group
        )
        table.append(
            [
                *group_key,
                format_count(result.analysis is None for result in group),
                format_count(result.analysis and result.analysis.findings for result in group),
                format_count(analysis and analysis.findings for analysis in young_analyses),
            ]
        )
    return table
