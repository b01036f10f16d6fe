"""`gait-portal analyze`: analyze files without a database, and print the results."""

import io
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from ml.analysis import analyze
from ml.core.allocator import configure_allocator_for_frames
from ml.core.cpu import CONCURRENT_VIDEOS_ENV_VAR, get_core_count
from ml.core.errors import InputRejectedError
from ml.core.overrides import AnalysisOverrides
from ml.core.subject import Sex, Subject
from ml.pipeline.result import Analysis
from ml.pipeline.serialization import encode_analysis_images
from portal.cli.analysis_output import format_as_json, format_as_text
from portal.errors import SetupError


def run_command(
    paths: list[str],
    height_cm: float | None,
    age: float | None,
    sex: Sex | None,
    fps: float | None,
    person_number: int | None,
    slowdown_factor: float | None,
    image_directory: Path | None,
    as_json: bool,
) -> int:
    """Print one result per path, in order. A rejected input is a result, so the status stays 0."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    configure_allocator_for_frames()
    subject = Subject(height_cm, age, sex)
    overrides = AnalysisOverrides(person_number, slowdown_factor)
    format_result = format_as_json if as_json else format_as_text

    def analyze_input(input_number: int, path: str) -> str:
        try:
            analysis = analyze(
                Path(path), subject, overrides, fps=fps, with_explanation=bool(image_directory)
            )
        except InputRejectedError as error:
            return format_result(path, error)
        if image_directory:
            # Number the files, because inputs in different directories can have the same name.
            _save_images(analysis, image_directory, f"{input_number}-{Path(path).stem}")
        return format_result(path, analysis)

    # Threads suffice because decoding and inference release the GIL. Explanations do not.
    thread_count = 1 if image_directory else min(len(paths), get_core_count())
    os.environ[CONCURRENT_VIDEOS_ENV_VAR] = str(thread_count)
    # With Python's handler, Ctrl-C would wait for the running analyses to finish.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with ThreadPoolExecutor(thread_count) as executor:
        for text in executor.map(analyze_input, count(1), paths):
            print(text, flush=True)
    return 0


def _save_images(analysis: Analysis, image_directory: Path, prefix: str) -> None:
    try:
        image_directory.mkdir(parents=True, exist_ok=True)
        for name, png in encode_analysis_images(analysis).items():
            (image_directory / f"{prefix}-{name}.png").write_bytes(png)
    except OSError as error:
        raise SetupError(f"--pictures: cannot save the images: {error}") from error
