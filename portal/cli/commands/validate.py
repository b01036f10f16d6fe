"""`gait-portal validate`: print the accuracy tables of the measures and the gait types."""

from pathlib import Path

from ml.evaluation.measures import suite
from portal.cli.tables import print_titled_table

_EVALUATIONS = {
    "real": suite.evaluate_real_recordings,
    "rendered": suite.evaluate_rendered_walks,
    "variations": suite.evaluate_video_variations,
    "types": suite.evaluate_gait_types,
}


def run_command(data_directory: Path, only: str | None, output_directory: Path | None) -> int:
    if output_directory:
        output_directory.mkdir(parents=True, exist_ok=True)
    for name in [only] if only else _EVALUATIONS:
        for title, rows in _EVALUATIONS[name](data_directory, output_directory):
            print_titled_table(title, rows)
    return 0
