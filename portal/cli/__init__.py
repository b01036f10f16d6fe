"""The `gait-portal` command line: its argument parser and its subcommands."""
