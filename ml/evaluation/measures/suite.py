"""The parts of `gait-portal validate`.

Each yields titled tables, and writes its plots and data files to `output_directory` if given.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from ml.datasets.gist import read_gist_recordings
from ml.datasets.koa import read_koa_event_annotations, read_koa_recordings
from ml.datasets.mocap import read_healthy_trials, read_parkinson_trials
from ml.datasets.videos import read_video_recordings
from ml.evaluation.holdout import is_held_out
from ml.evaluation.measures import plots
from ml.evaluation.measures.encoding_robustness import build_encoding_robustness_table
from ml.evaluation.measures.event_agreement import EventAgreement
from ml.evaluation.measures.findings import build_findings_table
from ml.evaluation.measures.gait_type_invariance import build_gait_type_invariance_table
from ml.evaluation.measures.rendered_accuracy import MeasurementErrors, analyze_rendered_walks
from ml.evaluation.measures.repeatability import build_repeatability_table, compute_mdc95
from ml.evaluation.measures.results import AnalyzedRecording
from ml.evaluation.measures.simulation_realism import (
    build_short_step_table,
    build_simulation_realism_table,
)
from ml.evaluation.measures.unilateral_deficits import build_unilateral_deficit_table
from ml.evaluation.tables import Table, join_columns
from ml.training.examples import build_example

TitledTables = Iterator[tuple[str, Table]]


def evaluate_real_recordings(data_directory: Path, output_directory: Path | None) -> TitledTables:
    """Evaluate event detection, findings and test-retest repeatability on real recordings."""
    recordings = chain(
        read_video_recordings(data_directory, use="train"),
        read_koa_recordings(data_directory),
        read_video_recordings(data_directory, use="test"),
        read_gist_recordings(data_directory, label="normal"),
        read_gist_recordings(data_directory, label="steppage"),
    )
    results = [AnalyzedRecording(recording) for recording in recordings]
    agreements = _compute_event_agreements(data_directory, results)
    columns = {name: agreement.format_metrics() for name, agreement in agreements.items()}
    yield "Events and timing against the marks", join_columns(columns)
    yield "Findings and refusals", build_findings_table(results)

    retests = [result for result in results if result.recording.collection.startswith("koa")]
    healthy = [
        result
        for result in retests
        if result.is_healthy and is_held_out(result.recording.subject_id)
    ]
    patients = [
        result for result in retests if not result.is_healthy and result.source == "keypoints"
    ]
    groups = {
        f"healthy, {source}": [result for result in healthy if result.source == source]
        for source in ("video", "keypoints")
    }
    yield "MDC95 between two walks", build_repeatability_table(groups | {"patients": patients})

    if output_directory:
        (output_directory / "repeatability.json").write_text(
            json.dumps(compute_mdc95(patients), indent=1) + "\n"
        )
        held_out_agreements = {
            name: agreement for name, agreement in agreements.items() if name != "development"
        }
        plots.plot_event_agreement(held_out_agreements, output_directory / "marks.png")
        plots.plot_repeatability(healthy, patients, output_directory / "pairs.png")
        plots.plot_joint_curves(groups["healthy, video"], output_directory / "curves.png")


def evaluate_rendered_walks(data_directory: Path, output_directory: Path | None) -> TitledTables:
    """Evaluate distances, angles and unilateral findings on rendered motion capture."""
    trials = [
        trial
        for trial in chain(
            read_healthy_trials(data_directory), read_parkinson_trials(data_directory)
        )
        if is_held_out(trial.subject_id)
    ]
    errors_by_rendering = {}
    for rendering, as_video in (("noisy keypoints", False), ("the drawn walker", True)):
        groups: dict[str, MeasurementErrors] = defaultdict(MeasurementErrors)
        for result in analyze_rendered_walks(trials, as_video=as_video):
            groups["all"].add(result)
            groups[result.camera_name].add(result)
            if result.label == "parkinson":
                groups["Parkinson's"].add(result)
        errors_by_rendering[rendering] = groups["all"]
        columns = {name: errors.format_metrics() for name, errors in sorted(groups.items())}
        yield f"Rendered as {rendering}: mean error, by camera", join_columns(columns)
    columns = {name: errors.format_coverage() for name, errors in errors_by_rendering.items()}
    yield "Rendered: mean error; truth inside our interval", join_columns(columns)
    comfortable_speed_trials = [trial for trial in trials if "_C4_" in trial.name]
    yield (
        "A deficit of one leg",
        build_unilateral_deficit_table(data_directory, comfortable_speed_trials),
    )
    if output_directory:
        plots.plot_rendered_errors(errors_by_rendering, output_directory / "rendered.png")


def evaluate_video_variations(data_directory: Path, output_directory: Path | None) -> TitledTables:
    """Evaluate the measures' robustness to orientation, codec, frame rate and lighting."""
    yield (
        "Real clips saved in other ways: worst difference from the clean",
        build_encoding_robustness_table(data_directory),
    )


def evaluate_gait_types(data_directory: Path, output_directory: Path | None) -> TitledTables:
    """Evaluate the classifier's invariances, and the realism of its simulated training data."""
    yield (
        "Gait type after a change to the recording alone",
        build_gait_type_invariance_table(data_directory),
    )
    external_recordings = chain(
        read_video_recordings(data_directory, use="test"),
        read_gist_recordings(data_directory, label="normal"),
    )
    external_examples = [
        build_example(recording) for recording in external_recordings if recording.label == "normal"
    ]
    accepted_examples = [example for example in external_examples if len(example.segment_angles)]
    yield (
        "Other sites' healthy walks, with steps shortened",
        build_short_step_table(data_directory, accepted_examples),
    )
    healthy_examples = [
        build_example(recording)
        for recording in read_koa_recordings(data_directory)
        if recording.label == "normal"
    ]
    yield (
        "Simulated patterns against real angles, in degrees",
        build_simulation_realism_table(data_directory, healthy_examples),
    )


def _compute_event_agreements(
    data_directory: Path, results: Sequence[AnalyzedRecording]
) -> dict[str, EventAgreement]:
    """Return the agreement for each group of annotated recordings, with "development" last."""
    annotations = read_koa_event_annotations(data_directory)
    groups: dict[str, EventAgreement] = defaultdict(EventAgreement)
    for result in results:
        recording = result.recording
        if recording.name not in annotations:
            continue
        cohort = "healthy" if result.is_healthy else "patients"
        name = f"{cohort}, {result.source}" if is_held_out(recording.subject_id) else "development"
        groups[name].add(recording.subject_id, annotations[recording.name], result.analysis)
    return dict(sorted(groups.items(), key=lambda item: item[0] == "development"))
