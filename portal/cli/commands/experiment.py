"""`gait-portal experiment`: run one of the papers' experiments and write its report."""

import os
import shlex
import sys
from typing import Any

from ml.datasets.errors import ResearchInputError
from ml.experiments.config import ExperimentConfig
from ml.training.process_pool import configure_tensorflow
from portal.cli.tables import format_table


def run_command(name: str, **options: Any) -> int:
    config = ExperimentConfig.from_options(options)
    configure_tensorflow(len(os.sched_getaffinity(0)))
    # These import TensorFlow, which must be configured first.
    from ml.experiments.definitions import EXPERIMENTS
    from ml.experiments.report import write_report
    from ml.experiments.tables import build_accuracy_table

    experiment = EXPERIMENTS[name]
    report_path = config.output_directory / f"{name}.html"
    command_line = shlex.join(["gait-portal", *sys.argv[1:]])
    try:
        config.output_directory.mkdir(parents=True, exist_ok=True)
        results = list(experiment.run(config))
        if not results:
            raise ResearchInputError("--sweeps: these sweeps apply only to cnn6 and cnn-lstm")
        write_report(experiment.title, command_line, results, report_path)
    except OSError as error:
        raise ResearchInputError(str(error)) from error
    print(format_table(build_accuracy_table(results)))
    print(f"\nThe report is {report_path}")
    return 0
