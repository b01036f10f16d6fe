"""The plots in docs/accuracy.md."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ml.core.subject import Subject
from ml.evaluation.measures.event_agreement import EventAgreement
from ml.evaluation.measures.rendered_accuracy import MeasurementErrors
from ml.evaluation.measures.repeatability import get_retest_pairs
from ml.evaluation.measures.results import AnalyzedRecording
from ml.measures.curves import JOINTS
from ml.measures.norms import get_reference_bands
from ml.pose.skeleton import Side
from ml.segmentation.cycles import PHASE_COUNT

_COLORS = ("#0b6670", "#b4500f", "#6b5ca5")
_RETEST_AXIS_LABELS = {
    "cadence_spm": "Cadence, steps/min",
    "stance_{side}_pct": "Stance, %",
    "double_support_pct": "Double support, %",
}


def plot_event_agreement(agreements: Mapping[str, EventAgreement], path: Path) -> None:
    """Plot each group's event timing errors and cadence errors against the annotations."""
    with _create_figure(2, path) as (timing_axes, cadence_axes):
        for (name, agreement), color in zip(agreements.items(), _COLORS, strict=False):
            errors_ms = 1000 * np.array(agreement.timing_errors_s)
            bins = range(-150, 151, 10)
            timing_axes.hist(
                errors_ms, bins, histtype="step", color=color, label=name, linewidth=1.5
            )
            annotated, measured, low, high = np.transpose(agreement.cadences)
            margins = (measured - low, high - measured)
            cadence_axes.errorbar(annotated, measured - annotated, margins, fmt="o", color=color)
        timing_axes.set(xlabel="Our event less the mark, ms", ylabel="Events")
        _add_legend(timing_axes)
        cadence_axes.axhline(0, color="grey", linewidth=0.8)
        cadence_axes.set(
            xlabel="Marked cadence, steps/min", ylabel="Ours less marked, with interval"
        )


def plot_repeatability(
    healthy: Sequence[AnalyzedRecording], patients: Sequence[AnalyzedRecording], path: Path
) -> None:
    """Draw Bland-Altman plots of each subject's two recordings."""
    groups = {
        "healthy, video": get_retest_pairs(
            result for result in healthy if result.source == "video"
        ),
        "patients, keypoints": get_retest_pairs(patients),
    }
    with _create_figure(len(_RETEST_AXIS_LABELS), path) as subplots:
        for axes, (key, axis_label) in zip(subplots, _RETEST_AXIS_LABELS.items(), strict=True):
            for (name, pairs), color in zip(groups.items(), _COLORS, strict=False):
                first, second = np.concatenate(list(pairs[key].values())).T
                axes.scatter((first + second) / 2, second - first, 14, color=color, label=name)
            axes.axhline(0, color="grey", linewidth=0.8)
            axes.set(xlabel=axis_label)
        subplots[0].set(ylabel="Second walk less first")
        _add_legend(subplots[0])


def plot_joint_curves(healthy: Sequence[AnalyzedRecording], path: Path) -> None:
    """Plot each recording's joint angle curves over the reference bands."""
    cycle_pct = np.linspace(0, 100, PHASE_COUNT, endpoint=False)
    with _create_figure(len(JOINTS), path) as subplots:
        for axes, joint in zip(subplots, JOINTS, strict=True):
            band = get_reference_bands(Subject())[f"{joint}_deg"]
            axes.fill_between(cycle_pct, band["low"], band["high"], color="#c9dcdc")
            for analysis in filter(None, (result.analysis for result in healthy)):
                for side, color in zip(Side, _COLORS[1::-1], strict=True):
                    curve = analysis.curves[f"{joint}_{side}_deg"]
                    axes.plot(cycle_pct, curve, color=color, linewidth=0.5, alpha=0.6)
            axes.set(xlabel="% of the cycle", title=f"{joint.title()} flexion, degrees")


def plot_rendered_errors(errors_by_rendering: Mapping[str, MeasurementErrors], path: Path) -> None:
    """Plot the speed, step length and knee curve errors on rendered motion capture."""
    with _create_figure(3, path) as (speed_axes, step_axes, knee_axes):
        for (name, group), color in zip(errors_by_rendering.items(), _COLORS, strict=False):
            true_mps, measured_mps = np.transpose(group.speeds)
            speed_axes.scatter(true_mps, measured_mps - true_mps, 10, color=color, label=name)
            step_errors_cm = 50 * np.array(group.errors["stride_length_m"])
            step_axes.hist(
                step_errors_cm, range(-10, 11), histtype="step", color=color, linewidth=1.5
            )
            knee_errors_deg = group.errors["near knee"] + group.errors["far knee"]
            knee_axes.hist(knee_errors_deg, range(13), histtype="step", color=color, linewidth=1.5)
        speed_axes.axhline(0, color="grey", linewidth=0.8)
        speed_axes.set(xlabel="True speed, m/s", ylabel="Ours less true, rendered")
        _add_legend(speed_axes)
        step_axes.set(xlabel="Mean step length error, cm", ylabel="Walks")
        knee_axes.set(xlabel="Mean error of the knee curve, degrees", ylabel="Legs")


def _add_legend(axes: Axes) -> None:
    axes.figure.legend(
        *axes.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False
    )


@contextmanager
def _create_figure(column_count: int, path: Path) -> Iterator[list[Axes]]:
    """Yield one row of subplots, and save the figure to `path` on exit."""
    figure = Figure(figsize=(10, 3.1), layout="constrained")
    subplots = [figure.add_subplot(1, column_count, index + 1) for index in range(column_count)]
    for axes in subplots:
        axes.spines[["top", "right"]].set_visible(False)
    yield subplots
    figure.savefig(path, dpi=90, metadata={"Software": None})
