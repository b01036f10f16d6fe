#!/usr/bin/env python
"""Run a Django management command, with the embedded database started for its duration."""

import sys

from portal.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["manage", *sys.argv[1:]]))
