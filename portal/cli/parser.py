"""The argument parser. Each option's `dest` is a parameter of its subcommand's `run_command`."""

from argparse import SUPPRESS, ArgumentParser
from pathlib import Path

from ml.core.limits import HEIGHT_RANGE_CM, MIN_FPS, SLOWDOWN_FACTOR_RANGE
from ml.core.version import RELEASE
from portal.cli.argument_types import create_range_parser, parse_data_directory
from portal.cli.experiment_arguments import add_energy_images_arguments, add_experiment_arguments


def build_parser() -> ArgumentParser:
    parser = ArgumentParser("gait-portal", description="Gait analysis from phone videos.")
    parser.add_argument("--version", action="version", version=RELEASE)
    add_command = parser.add_subparsers(dest="command", required=True).add_parser

    _add_serve_arguments(
        add_command("serve", help="run the database, the web server and the workers")
    )

    backup = add_command("backup", help="copy the database, files and models to a new directory")
    backup.add_argument("backup_directory", type=Path, metavar="DIRECTORY")

    restore = add_command("restore", help="load a backup into an empty installation")
    restore.add_argument("backup_directory", type=Path, metavar="DIRECTORY")

    _add_analyze_arguments(add_command("analyze", help="analyze recordings without the portal"))

    architectures = add_command("architectures", help="list the networks and their sizes")
    architectures.add_argument("--json", dest="as_json", action="store_true")

    # With SUPPRESS, an option that is not given takes its default from `ExperimentConfig`.
    add_experiment_arguments(
        add_command(
            "experiment", help="train and test the papers' networks", argument_default=SUPPRESS
        )
    )
    add_energy_images_arguments(
        add_command(
            "energy-images", help="write a data set's GEIs or SEIs", argument_default=SUPPRESS
        )
    )

    _add_train_arguments(add_command("train", help="train, calibrate and test the gait classifier"))
    _add_validate_arguments(add_command("validate", help="measure accuracy on real recordings"))

    norms = add_command("norms", help="derive the reference ranges from healthy adults")
    _add_data_argument(norms)

    add_command("manage", help="run a Django management command, such as createsuperuser")
    return parser


def _add_serve_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=create_range_parser(0, 65535, int), default=8000, metavar="N"
    )
    parser.add_argument("--demo", action="store_true", help="add a synthetic clinic")
    parser.add_argument(
        "--only", choices=("web", "workers"), help="run one role, on one of several machines"
    )


def _add_analyze_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a video, GEI, SEI or OpenPose directory"
    )
    parser.add_argument("--height-cm", type=create_range_parser(*HEIGHT_RANGE_CM), metavar="N")
    parser.add_argument(
        "--age", type=create_range_parser(0, 130), metavar="N", help="in years; default: an adult"
    )
    parser.add_argument("--sex", choices=("female", "male"))
    parser.add_argument(
        "--fps",
        type=create_range_parser(MIN_FPS, 1000),
        metavar="N",
        help="the frame rate of OpenPose files",
    )
    parser.add_argument(
        "--walker",
        dest="person_number",
        type=create_range_parser(1, 10**4, int),
        metavar="N",
        help="the person to measure, if a first run listed several",
    )
    parser.add_argument(
        "--slowed-by",
        dest="slowdown_factor",
        type=create_range_parser(*SLOWDOWN_FACTOR_RANGE),
        metavar="N",
        help="the slow-motion factor: 4 for quarter speed",
    )
    parser.add_argument(
        "--pictures",
        dest="image_directory",
        type=Path,
        metavar="DIRECTORY",
        help="save the energy images and explanation maps here",
    )
    parser.add_argument(
        "--json", dest="as_json", action="store_true", help="print one JSON line per input"
    )


def _add_train_arguments(parser: ArgumentParser) -> None:
    _add_data_argument(parser)
    _add_output_argument(parser, "save the model here")
    parser.add_argument(
        "--folds", dest="fold_count", type=create_range_parser(2, 10, int), default=4, metavar="N"
    )
    parser.add_argument(
        "--steps",
        dest="step_count",
        type=create_range_parser(10, 10**5, int),
        default=1100,
        metavar="N",
    )
    parser.add_argument("--seed", type=create_range_parser(0, 2**31, int), default=0, metavar="N")


def _add_validate_arguments(parser: ArgumentParser) -> None:
    _add_data_argument(parser)
    parser.add_argument("--only", choices=("real", "rendered", "variations", "types"))
    _add_output_argument(parser, "save the plots and the repeatability table here")


def _add_data_argument(parser: ArgumentParser) -> None:
    parser.add_argument("data_directory", type=parse_data_directory, metavar="DATA")


def _add_output_argument(parser: ArgumentParser, help_text: str) -> None:
    parser.add_argument(
        "--out", dest="output_directory", type=Path, metavar="DIRECTORY", help=help_text
    )
