"""Write an experiment's results as one HTML page, with CSV tables and SVG learning curves."""

import csv
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ml.evaluation.tables import Table
from ml.experiments import tables
from ml.experiments.example_store import ExampleStore
from ml.experiments.protocols import FRAME_PROTOCOL
from ml.experiments.results import ExperimentResult

_TRAIN_COLOR = "#0b6670"
_TEST_COLOR = "#b4500f"
_STYLE = """
body { font: 1rem/1.5 system-ui, sans-serif; color: #1d2b2e; max-width: 72rem; margin: auto;
  padding: 1rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #ccd6d8; text-align: left }
div { overflow-x: auto } img { max-width: 100% } code { overflow-wrap: anywhere }
h1 { font-size: 1.5rem } h2 { margin-top: 2rem }
"""
_ACCURACY_NOTE = (
    "Each network is scored as its last epoch left it. Balanced accuracy counts each class alike. "
    "By walk, a walk's tested examples give one answer together. The paper's figure is from its "
    "own data, size and epochs, which may not be these."
)
_FRAME_SPLIT_NOTE = (
    "A split by frame puts the same people and walks on both sides. "
    "Only the split by person says how a network does on someone new."
)
_COST_NOTE = (
    "Times are for one example on this machine. A frozen base runs once, and is not in the "
    "training time. Paper A's figures are in brackets."
)


def write_report(
    title: str, command: str, results: Sequence[ExperimentResult], page_path: Path
) -> None:
    """Write the page to `page_path`, and its other files to a directory with the same stem."""
    asset_directory = page_path.with_suffix("")
    asset_directory.mkdir(parents=True, exist_ok=True)
    csv_tables = {
        "accuracy.csv": tables.build_accuracy_table(results),
        "costs.csv": tables.build_cost_table(results),
        "curves.csv": tables.build_history_table(results),
    }
    for file_name, table in csv_tables.items():
        with (asset_directory / file_name).open("w", newline="") as file:
            csv.writer(file).writerows(table)
    html = "\n".join(_render_page(title, command, results, asset_directory))
    page_path.write_text(html, encoding="utf-8", errors="backslashreplace")


def _render_page(
    title: str, command: str, results: Sequence[ExperimentResult], asset_directory: Path
) -> Iterator[str]:
    yield '<!doctype html><html lang="en"><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"{_render_tag('title', title)}<style>{_STYLE}</style><main>{_render_tag('h1', title)}"
    yield f"<p>{_render_tag('code', command)}</p>"
    accuracy_section = _render_section("Accuracy", tables.build_accuracy_table(results))
    yield accuracy_section + _render_tag("p", _ACCURACY_NOTE)
    if any(result.protocol == FRAME_PROTOCOL for result in results):
        yield _render_tag("p", _FRAME_SPLIT_NOTE)
    cost_section = _render_section("Size and time", tables.build_cost_table(results))
    yield cost_section + _render_tag("p", _COST_NOTE)
    stores_by_form = {result.store.preprocessing.form: result.store for result in results}
    for store in stores_by_form.values():
        yield from _render_store(store)
    for number, result in enumerate(results, start=1):
        plot_path = asset_directory / f"curves-{number}.svg"
        _plot_learning_curves(result, plot_path)
        yield from _render_result(result, f"{asset_directory.name}/{plot_path.name}")
    yield "</main></html>"


def _render_store(store: ExampleStore) -> Iterator[str]:
    yield _render_section(f"Data: {store.preprocessing.form}", tables.build_data_table(store))
    if store.skipped_inputs:
        table: Table = [["Input", "Why"]]
        table += [[path, reason] for path, reason in store.skipped_inputs.items()]
        yield "<details>" + _render_tag("summary", f"{len(store.skipped_inputs)} left out")
        yield _render_table(table) + "</details>"


def _render_result(result: ExperimentResult, plot_url: str) -> Iterator[str]:
    config = result.training_config
    summary = f"{config.optimizer}, {'' if config.use_augmentation else 'not '}augmented"
    run_directory = result.fold_results[0].run_directory
    yield _render_tag("h2", tables.format_heading(result))
    yield _render_tag("p", f"{summary}. The first network is in {run_directory}.")
    if not result.has_diverged:
        yield _render_table(tables.build_confusion_matrix_table(result))
    yield _render_tag("p", "Answers in percent of each true class; a paper's are in brackets.")
    yield f'<img src="{plot_url}" alt="Accuracy and loss by epoch">'


def _render_section(heading: str, table: Table) -> str:
    return _render_tag("h2", heading) + _render_table(table)


def _render_table(table: Table) -> str:
    rows = (
        "<tr>" + "".join(_render_tag("td" if index else "th", str(cell)) for cell in row) + "</tr>"
        for index, row in enumerate(table)
    )
    return f'<div tabindex="0"><table>{"".join(rows)}</table></div>'


def _render_tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _plot_learning_curves(result: ExperimentResult, path: Path) -> None:
    figure = Figure(figsize=(9, 2.8), layout="constrained")
    for axes, metric in zip(figure.subplots(1, 2), ("accuracy", "loss"), strict=True):
        series = (("Training", metric, _TRAIN_COLOR), ("Test", f"test_{metric}", _TEST_COLOR))
        for label, key, color in series:
            for fold in result.fold_results:
                points = {
                    epoch: metrics[key]
                    for epoch, metrics in enumerate(fold.history, start=1)
                    if key in metrics
                }
                (line,) = axes.plot(points.keys(), points.values(), ".-", color=color, ms=3, lw=1)
            line.set_label(label)
        if metric == "accuracy" and result.paper_accuracy:
            axes.axhline(result.paper_accuracy / 100, color="grey", ls="--", label="Paper")
        axes.set(xlabel="Epoch", ylabel=metric.capitalize())
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    figure.savefig(path)
