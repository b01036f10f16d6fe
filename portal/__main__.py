"""Run the command line as `python -m portal`."""

import sys

from portal.cli.main import main

sys.exit(main())
