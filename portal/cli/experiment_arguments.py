"""The options of `experiment` and `energy-images`, which `ExperimentConfig.from_options` reads."""

from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path

from ml.core.limits import MIN_FPS
from ml.experiments.architectures.config import ARCHITECTURES, OPTIMIZERS, SWEEPS
from portal.cli.argument_types import create_range_parser, create_subset_parser, parse_subject_pair


def add_experiment_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", choices=("paper-a", "paper-b", "paper-b-sweeps", "compare"))
    _add_data_arguments(parser)
    _add_input_arguments(parser)
    _add_training_arguments(parser)
    _add_evaluation_arguments(parser)


def add_energy_images_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("form", choices=("gei", "sei"))
    _add_data_arguments(parser)


def _add_data_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", type=Path, metavar="DATA", help="a data set's directory")
    parser.add_argument("--out", type=Path, metavar="DIRECTORY", required=True)
    group = parser.add_argument_group("data loading")
    group.add_argument(
        "--per", choices=("cycle", "walk"), help="what one energy image covers; default: cycle"
    )
    group.add_argument(
        "--chroma-key", action="store_true", help="segment by the background screen's color"
    )
    group.add_argument(
        "--rebuild", action="store_true", help="ignore the data set's own energy images"
    )
    group.add_argument(
        "--fps",
        type=create_range_parser(MIN_FPS, 1000),
        metavar="N",
        help="the frame rate of OpenPose files",
    )
    group.add_argument(
        "--leave-out",
        action="append",
        metavar="PATTERN",
        help="exclude matching recordings, such as 'with_bag/casia-c/*'",
    )
    group.add_argument(
        "--same-person",
        action="append",
        type=parse_subject_pair,
        metavar="A=B",
        help="treat subject ID A as B",
    )


def _add_input_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("network input")
    group.add_argument("--form", choices=("frame", "sequence", "gei", "sei"))
    group.add_argument(
        "--size",
        type=create_range_parser(32, 512, int),
        metavar="PX",
        help="the image size; default: the paper's",
    )
    group.add_argument(
        "--sample",
        type=create_range_parser(10, 10**8, int),
        metavar="N",
        help="the number of frames to sample; paper B used 2273",
    )
    group.add_argument(
        "--frames",
        type=create_range_parser(2, 64, int),
        metavar="N",
        help="frames per sequence; default: 8",
    )
    group.add_argument(
        "--every",
        type=create_range_parser(1, 30, int),
        metavar="N",
        help="the frame stride; default: 3",
    )
    group.add_argument(
        "--whole-frames", action="store_true", help="do not crop frames to the subject"
    )


def _add_training_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("training")
    group.add_argument(
        "--models",
        type=create_subset_parser(ARCHITECTURES),
        metavar="A,B",
        help="see `architectures`",
    )
    group.add_argument(
        "--sweeps",
        type=create_subset_parser(SWEEPS),
        metavar="A,B",
        help=f"any of {', '.join(SWEEPS)}",
    )
    group.add_argument("--epochs", type=create_range_parser(1, 10**4, int), metavar="N")
    group.add_argument("--optimiser", choices=OPTIMIZERS)
    group.add_argument("--augment", action=BooleanOptionalAction)
    group.add_argument("--seed", type=create_range_parser(0, 2**31, int), metavar="N")
    group.add_argument(
        "--bfloat16", action="store_true", help="twice as fast on processors that support it"
    )
    group.add_argument(
        "--weights",
        type=Path,
        metavar="DIRECTORY",
        help="ImageNet weights; default: download from Hugging Face",
    )


def _add_evaluation_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("evaluation")
    group.add_argument(
        "--split", choices=("person", "frame"), help="`frame` adds paper B's frame-level split"
    )
    group.add_argument(
        "--folds",
        type=create_range_parser(2, 100, int),
        metavar="N",
        help="subject-level folds; default: 5",
    )
    group.add_argument(
        "--first-folds",
        type=create_range_parser(1, 100, int),
        metavar="N",
        help="run only the first N folds",
    )
