"""Read the files that release 0.4.0 wrote, and compare values with them."""

import gzip
import json
import math
from pathlib import Path

FIXTURE_DIRECTORY = Path(__file__).parent / "release_0_4_0"
BACKUP_DIRECTORY = FIXTURE_DIRECTORY / "backup"


def read_compressed_json(name):
    return json.loads(gzip.decompress((FIXTURE_DIRECTORY / name).read_bytes()))


EXPECTED = read_compressed_json("expected.json.gz")
IDS = EXPECTED["ids"]


def find_differences(expected, actual, *, tolerance=0, path=""):
    """List where `actual` differs from `expected`. Keys that only `actual` has are allowed."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        differences = [f"{path}/{key}: missing" for key in expected if key not in actual]
        keys = [key for key in expected if key in actual]
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        differences = []
        keys = range(len(expected))
    elif isinstance(expected, float) and isinstance(actual, float):
        is_close = math.isclose(expected, actual, rel_tol=tolerance, abs_tol=tolerance)
        return [] if is_close else [f"{path}: {expected} != {actual}"]
    else:
        return [] if expected == actual else [f"{path}: {expected!r} != {actual!r}"]
    for key in keys:
        differences += find_differences(
            expected[key], actual[key], tolerance=tolerance, path=f"{path}/{key}"
        )
    return differences
