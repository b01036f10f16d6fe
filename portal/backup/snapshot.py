"""Copy one database snapshot and exactly the files that it refers to, while the portal runs."""

import shutil
from pathlib import Path

from django.db import connection, transaction

from gait.storage import FileEntry, get_storage
from gait.storage.references import get_referenced_names, wait_for_referencing_rows
from portal.backup.postgres_tools import dump_database
from portal.errors import SetupError

# Credentials, uploads whose parts are not copied, and inspections, which must last only a day.
EXCLUDED_TABLES = (
    "cache",
    "django_session",
    "gait_inspection",
    "gait_upload",
    "knox_authtoken",
    "usersessions_usersession",
)
_MAX_ATTEMPTS = 20


class _Mirror:
    """A directory of copies, updated incrementally."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._copied_entries: dict[str, FileEntry] = {}

    def update_copies(self, names: set[str]) -> set[str]:
        """Make the directory hold only `names`. Return those of which it has no copy."""
        for name in self._copied_entries.keys() - names:
            self._delete_copy(name)
        # A deleted file's name can be reused, so compare the size and time as well.
        for entry in [entry for entry in get_storage().list_entries() if entry.name in names]:
            if self._copied_entries.get(entry.name) != entry:
                self._copy_file(entry)
        return names - self._copied_entries.keys()

    def _copy_file(self, entry: FileEntry) -> None:
        try:
            source = get_storage().open(entry.name)
        except FileNotFoundError:
            return
        path = self._directory / entry.name
        path.parent.mkdir(parents=True, exist_ok=True)
        with source, path.open("wb") as destination:
            shutil.copyfileobj(source, destination)
        self._copied_entries[entry.name] = entry

    def _delete_copy(self, name: str) -> None:
        del self._copied_entries[name]
        path = self._directory / name
        path.unlink()
        for directory in path.parents:
            if directory == self._directory or any(directory.iterdir()):
                break
            directory.rmdir()


def copy_snapshot(dump_path: Path, files_directory: Path) -> set[str]:
    """Dump the database to `dump_path`, and copy the files it refers to into `files_directory`.

    Return the names that the snapshot refers to and that the storage has lost.
    Files are copied first, and a snapshot is dumped only once all of its files have a copy. If
    erasure or expiry deletes one before that, a newer snapshot is tried. No deletion has to wait.
    """
    mirror = _Mirror(files_directory)
    missing_names = mirror.update_copies(get_referenced_names(include_upload_parts=False))
    for _ in range(_MAX_ATTEMPTS):
        previously_missing_names = missing_names
        if missing_names:
            # Expiry deletes files before it commits.
            wait_for_referencing_rows(missing_names)
        with transaction.atomic():
            snapshot_id = _export_snapshot()
            names = get_referenced_names(include_upload_parts=False)
            missing_names = mirror.update_copies(names)
            if not missing_names <= previously_missing_names:
                continue
            if missing_names and missing_names == names:
                raise SetupError(
                    "The backup was not made: none of the database's files are in the storage. "
                    "Use the portal's own GAIT_HOME and GAIT_STORAGE_URL."
                )
            exclusions = (f"--exclude-table-data={table}" for table in EXCLUDED_TABLES)
            dump_database(dump_path, f"--snapshot={snapshot_id}", *exclusions)
            return missing_names
    raise SetupError(
        f"The backup was not made: files were deleted during each of {_MAX_ATTEMPTS} attempts."
    )


def _export_snapshot() -> str:
    """Fix the current transaction's snapshot, and return its ID for `pg_dump --snapshot`."""
    with connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_export_snapshot()")
        return str(cursor.fetchone()[0])
