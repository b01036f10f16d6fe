"""The entry point of `gait-portal`."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ml.datasets.errors import ResearchInputError
from ml.pose.weights import PoseNetworkUnavailableError
from portal.cli.parser import build_parser
from portal.errors import SetupError

_INTERRUPTED_STATUS = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run the subcommand that `argv` names, and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
    # Bypass argparse for `manage`, whose options are Django's to parse.
    if arguments[:1] == ["manage"]:
        options = {"command": "manage", "arguments": arguments[1:]}
    else:
        options = vars(build_parser().parse_args(arguments))
    module_name = f"portal.cli.commands.{options.pop('command')}".replace("-", "_")
    try:
        # Import only this subcommand, because some are slow to import.
        status: int = import_module(module_name).run_command(**options)
    except (SetupError, ResearchInputError, PoseNetworkUnavailableError) as error:
        print(f"gait-portal: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED_STATUS
    return status
