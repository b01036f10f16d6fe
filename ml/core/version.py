"""The code version that is stored with each analysis."""

import hashlib
from functools import cache
from pathlib import Path

RELEASE = "0.5.1"

_ML_PACKAGE_DIRECTORY = Path(__file__).parents[1]


@cache
def get_code_version() -> str:
    """Return `RELEASE` plus a hash of all Python source in `ml`, which distinguishes commits."""
    source_paths = sorted(_ML_PACKAGE_DIRECTORY.rglob("*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in source_paths))
    return f"{RELEASE}+{digest.hexdigest()[:12]}"
