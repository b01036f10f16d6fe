"""`gait-portal manage`: run a Django management command, with the embedded database started."""

import os

from django.core.management import execute_from_command_line

from portal.server.database import ensure_database, get_data_directory
from portal.server.startup import migrate_database

# Either may be the first command of a new installation.
_MIGRATING_COMMANDS = ("createsuperuser", "import_patients")


def run_command(arguments: list[str]) -> int:
    command = arguments[0] if arguments else ""
    is_dry_run = command == "import_patients" and "--dry-run" in arguments
    if is_dry_run and not _has_database():
        # There are no stored patients to compare with, so do not initialize a cluster.
        execute_from_command_line(["manage.py", *arguments])
        return 0
    with ensure_database() as embedded_database:
        if command in _MIGRATING_COMMANDS and not is_dry_run:
            migrate_database(embedded_database)
        execute_from_command_line(["manage.py", *arguments])
    return 0


def _has_database() -> bool:
    return bool(os.environ.get("DATABASE_URL")) or (get_data_directory() / "PG_VERSION").exists()
