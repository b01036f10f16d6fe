"""A backup's layout and its manifest.

A backup is a directory of plain files. The manifest lists their SHA-256 hashes and is written
last, so a directory without one is an unfinished backup.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ml.core.version import RELEASE
from portal.errors import SetupError

FORMAT_VERSION = 1
DATABASE_DUMP_NAME = "database.dump"
FILES_DIRECTORY_NAME = "files"
POSE_WEIGHTS_DIRECTORY_NAME = "models"
SECRET_KEY_FILE_NAME = "secret_key"
_MANIFEST_NAME = "manifest.json"


@dataclass(frozen=True)
class Manifest:
    release: str
    postgresql_version: int
    """The major version of the server that was dumped."""
    file_hashes: Mapping[str, str]
    """SHA-256 by path, relative to the backup's directory."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "release": self.release,
            "postgresql": self.postgresql_version,
            "sha256": dict(self.file_hashes),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            release=data["release"],
            postgresql_version=int(data["postgresql"]),
            file_hashes=dict(data["sha256"]),
        )


def write_manifest(backup_directory: Path, postgresql_version: int) -> Manifest:
    """Hash every file in `backup_directory`, flush them to disk, and then write the manifest."""
    file_hashes = {
        str(path.relative_to(backup_directory)): _compute_sha256(path)
        for path in backup_directory.rglob("*")
        if path.is_file()
    }
    manifest = Manifest(RELEASE, postgresql_version, file_hashes)
    os.sync()
    (backup_directory / _MANIFEST_NAME).write_text(json.dumps(manifest.to_dict(), indent=1))
    os.sync()
    return manifest


def verify_backup(backup_directory: Path, postgresql_version: int) -> Manifest:
    """Return the manifest, if this release can load the backup into that PostgreSQL version.

    Raise SetupError if the backup is unfinished, damaged, or from a newer release or server.
    """
    try:
        manifest = Manifest.from_dict(json.loads((backup_directory / _MANIFEST_NAME).read_bytes()))
        backup_release = _parse_release(manifest.release)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise SetupError(
            f"{backup_directory} is not a finished backup: its manifest is unreadable."
        ) from error
    if backup_release > _parse_release(RELEASE):
        raise SetupError(f"Release {manifest.release} made this backup. Upgrade first.")
    if manifest.postgresql_version > postgresql_version:
        raise SetupError(
            f"This backup needs PostgreSQL {manifest.postgresql_version} or later: "
            "set DATABASE_URL."
        )
    for name, expected_hash in manifest.file_hashes.items():
        path = backup_directory / name
        if not path.is_file() or _compute_sha256(path) != expected_hash:
            raise SetupError(f"The backup is damaged: {name} is missing or has changed.")
    return manifest


def _parse_release(release: str) -> tuple[int, ...]:
    return tuple(map(int, release.split(".")))


def _compute_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
