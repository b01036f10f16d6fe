"""`gait-portal backup`: copy the installation to a new directory. The portal may be running."""

from pathlib import Path

from portal.backup.creation import check_secret_key, create_backup
from portal.errors import SetupError
from portal.server.database import ensure_database
from portal.server.startup import connect_database


def run_command(backup_directory: Path) -> int:
    """Write the backup. If it is incomplete, keep it and fail afterwards."""
    with ensure_database():
        connect_database()
        manifest, missing_names = create_backup(backup_directory)
        print(f"Backed up {len(manifest.file_hashes)} files to {backup_directory}")
        if missing_names:
            raise SetupError(
                f"The storage lacks {len(missing_names)} files that the database refers to, "
                f"such as {min(missing_names)}."
            )
        check_secret_key()
    return 0
