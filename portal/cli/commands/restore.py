"""`gait-portal restore`: load a backup into an empty installation."""

from pathlib import Path

from portal.backup.restoration import restore_backup
from portal.home import lock_home_directory
from portal.server.database import ensure_database
from portal.server.startup import connect_database

_NEXT_STEPS = """\
Sessions, API tokens, report links and password links are revoked: issue those still needed again.
Repeat any deactivation, team change, password change or erasure made after the backup.
Start the portal with: gait-portal serve"""


def run_command(backup_directory: Path) -> int:
    with lock_home_directory(), ensure_database():
        connect_database()
        manifest = restore_backup(backup_directory)
    print(f"Restored {len(manifest.file_hashes)} files.\n{_NEXT_STEPS}")
    return 0
