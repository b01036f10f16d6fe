"""Time the commands that an operator or a researcher runs."""

import os
import shutil
import signal
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.speed.server import read_banner, start_server
from benchmarks.speed.timing import (
    PORTAL_COMMAND,
    BenchmarkConfig,
    measure_duration_s,
    print_result,
    run_subprocess,
)


def run_benchmarks(config: BenchmarkConfig) -> None:
    with tempfile.TemporaryDirectory(dir=config.cache_directory) as directory_name:
        directory = Path(directory_name)
        clone_directory = directory / "clone"
        run_subprocess("git", "clone", Path(__file__).parents[2], clone_directory)
        _time_make_run("make run, cold, with its install", clone_directory)
        _time_make_run("make run, warm", clone_directory)
        print_result("gait-portal architectures", f"{_time_portal_command('architectures'):.1f} s")
        _time_experiment(config, directory)
        with start_server(config):
            backup_s = _time_portal_command("backup", directory / "backup")
            print_result("Backup of the large clinic, with one shared video", f"{backup_s:.0f} s")


def _time_portal_command(*arguments: str | Path) -> float:
    return measure_duration_s(partial(run_subprocess, *PORTAL_COMMAND, *arguments))


def _time_make_run(name: str, clone_directory: Path) -> None:
    with subprocess.Popen(
        ["make", "run", "PORT=0"],
        cwd=clone_directory,
        env=os.environ | {"GAIT_HOME": str(clone_directory.parent / "home")},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        print_result(name, f"{measure_duration_s(partial(read_banner, process)):.1f} s")
        os.killpg(process.pid, signal.SIGINT)
        process.communicate()


def _time_experiment(config: BenchmarkConfig, output_directory: Path) -> None:
    data_directory = output_directory / "init"
    shutil.unpack_archive(config.data_directory / "silhouettes/init-gei.tar.xz", data_directory)
    options = ("--models", "gait-cnn", "--epochs", "5", "--first-folds", "1")
    duration_s = _time_portal_command(
        "experiment", "compare", data_directory, *options, "--out", output_directory
    )
    costs_row = (output_directory / "compare/costs.csv").read_text().splitlines()[1]
    print_result("gait-cnn, five epochs on 440 GEIs", f"{duration_s:.0f} s in total; {costs_row}")
