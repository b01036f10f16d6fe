"""Converters for argparse's `type=`."""

import argparse
from collections.abc import Callable, Collection
from pathlib import Path


def create_range_parser(
    minimum: float, maximum: float, number_type: Callable[[str], float] = float
) -> Callable[[str], float]:
    """Return a converter for a `number_type` from `minimum` to `maximum`, inclusive."""

    def parse_number(text: str) -> float:
        try:
            value = number_type(text)
        except ValueError:
            raise argparse.ArgumentTypeError(f"invalid number value: {text!r}") from None
        if not minimum <= value <= maximum:
            raise argparse.ArgumentTypeError(f"{text} is not between {minimum} and {maximum}")
        return value

    return parse_number


def create_subset_parser(choices: Collection[str]) -> Callable[[str], list[str]]:
    """Return a converter for a comma-separated list of `choices`. It drops repeated names."""

    def parse_subset(text: str) -> list[str]:
        names = list(dict.fromkeys(name.strip() for name in text.split(",")))
        for name in names:
            if name not in choices:
                raise argparse.ArgumentTypeError(f"{name} is not one of {', '.join(choices)}")
        return names

    return parse_subset


def parse_subject_pair(text: str) -> tuple[str, str]:
    """Parse `A=B` into two case-folded subject IDs."""
    alias, _, subject_id = text.casefold().partition("=")
    if not alias or not subject_id:
        raise argparse.ArgumentTypeError(f"expected two subject IDs as A=B, got {text!r}")
    return alias, subject_id


def parse_data_directory(text: str) -> Path:
    """Return the root directory of the real data sets, after checking that it has their index."""
    if not (Path(text) / "videos/index.csv").is_file():
        raise argparse.ArgumentTypeError(f"{text} has no videos/index.csv; see docs/training.md")
    return Path(text)
