"""Reproduce docs/speed.md. Run it in a checkout, on an otherwise idle machine."""

import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.speed.timing import BenchmarkConfig

SECTIONS = ("analysis", "uploads", "pages", "exports", "commands")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("data", type=Path, help="the real data; see docs/training.md")
    parser.add_argument("--only", choices=SECTIONS, nargs="+", default=SECTIONS)
    parser.add_argument("--peer", type=Path, help="the Python of an environment with myogait")
    parser.add_argument(
        "--keep", type=Path, help="a directory in which to cache the clips and the seeded clinic"
    )
    return parser.parse_args()


def isolate_environment(home_directory: Path) -> None:
    """Unset the variables that could point at a real clinic's database, storage or SMTP server."""
    for name in list(os.environ):
        if name.startswith(("GAIT_", "DATABASE_URL", "EMAIL_URL")) and name != "GAIT_POSE_DIR":
            del os.environ[name]
    os.environ.update(GAIT_HOME=str(home_directory), DJANGO_SETTINGS_MODULE="portal.settings")


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as temporary_directory:
        cache_directory = Path(arguments.keep or temporary_directory).resolve()
        cache_directory.mkdir(parents=True, exist_ok=True)
        isolate_environment(cache_directory / "home")
        config = BenchmarkConfig(arguments.data, cache_directory, arguments.peer)
        for section in arguments.only:
            print(f"\n{section.title()}", flush=True)
            import_module(f"benchmarks.speed.{section}").run_benchmarks(config)


if __name__ == "__main__":
    main()
