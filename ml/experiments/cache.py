"""Cache keys and atomic writes for the files in an experiment's output directory."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class KeyRecord:
    """A named record in a cache key, written as `name(field=value, ...)`.

    Keys are digests of `repr` strings. `name` and the keys of `values` are part of the stored
    format: changing either makes an interrupted experiment start again.
    """

    name: str
    values: Mapping[str, object]

    def __repr__(self) -> str:
        arguments = ", ".join(f"{key}={value!r}" for key, value in self.values.items())
        return f"{self.name}({arguments})"


def compute_digest(*values: object) -> str:
    """Return a 12-character digest of the `repr` of `values`."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` on success, so no partial file is left behind."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{os.getpid()}-{path.name}")
    try:
        yield temporary_path
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
