"""The error that the research commands report without a traceback."""


class ResearchInputError(Exception):
    """A data set, option or weights file is invalid. The message says how to correct it."""
