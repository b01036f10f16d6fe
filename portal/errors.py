"""Errors that the command line prints without a traceback."""


class SetupError(Exception):
    """A command cannot run as configured. The message tells the operator what to change."""
